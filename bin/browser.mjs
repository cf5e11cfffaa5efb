import path from 'node:path';
import { LaunchError } from './output.mjs';
import { findOnPath, isProgram } from './programs.mjs';

const commands = [
  // It draws no browser around the page, and so needs far less of the processor.
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
];

/** @returns {string[]} */
function usualPlaces() {
  const { PROGRAMFILES, LOCALAPPDATA } = process.env;
  const windowsFolders = [PROGRAMFILES, process.env['PROGRAMFILES(X86)'], LOCALAPPDATA];
  return [
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    '/opt/google/chrome/chrome',
    '/usr/bin/chromium',
    '/snap/bin/chromium',
    ...windowsFolders
      .filter((folder) => folder !== undefined)
      .flatMap((folder) => [
        path.join(folder, 'Google', 'Chrome', 'Application', 'chrome.exe'),
        path.join(folder, 'Microsoft', 'Edge', 'Application', 'msedge.exe'),
      ]),
  ];
}

/**
 * An installed browser for the end-to-end tests. Undefined leaves Playwright to use its own.
 *
 * @returns {string | undefined}
 */
export function findBrowser() {
  const chosen = process.env.DOCKET_TEST_BROWSER;
  if (!chosen) return findOnPath(commands) ?? usualPlaces().find(isProgram);

  const found = isProgram(chosen) ? path.resolve(chosen) : findOnPath([chosen]);
  if (!found)
    throw new LaunchError(`DOCKET_TEST_BROWSER names "${chosen}", which is not a program.`);
  return found;
}
