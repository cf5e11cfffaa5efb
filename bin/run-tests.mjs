import { findBrowser } from './browser.mjs';
import { LaunchError, messageOf } from './output.mjs';
import { runScript, runStep } from './processes.mjs';
import { isProgram } from './programs.mjs';
import { toolScript } from './project.mjs';
import { ensureBuild } from './setup.mjs';

/**
 * @param {string[]} args
 * @returns {{ unit: boolean, e2e: boolean, rest: string[] }}
 */
export function parseTestArguments([half, ...rest]) {
  if (half !== undefined && half !== 'unit' && half !== 'e2e') {
    throw new LaunchError(
      `Name the tests to run first: \`npm test -- unit ${half}\` or \`npm test -- e2e ${half}\`.`,
    );
  }
  return { unit: half !== 'e2e', e2e: half !== 'unit', rest };
}

/**
 * @param {string[]} args
 * @returns {Promise<number>} the exit code
 */
export async function runTests(args) {
  const { unit, e2e, rest } = parseTestArguments(args);
  Object.assign(process.env, { NODE_ENV: 'test' });
  if (e2e) {
    await ensureBrowser();
    await ensureBuild();
  }
  console.log(
    `Testing on ${process.env.TEST_DATABASE_URL ? 'Postgres' : 'the embedded database'}.`,
  );
  const code = unit ? await runScript(toolScript('vitest'), ['run', ...rest]) : 0;
  if (code !== 0 || !e2e) return code;
  return runScript(toolScript('@playwright/test', 'playwright'), ['test', ...rest]);
}

/** @returns {Promise<void>} */
async function ensureBrowser() {
  if (findBrowser()) return;
  const { chromium } = await import('@playwright/test');
  if (isProgram(chromium.executablePath())) return;
  try {
    await runStep({
      title: 'Downloading Chromium',
      program: process.execPath,
      args: [toolScript('@playwright/test', 'playwright'), 'install', 'chromium'],
    });
  } catch (error) {
    const advice = [
      'The end-to-end tests need Chromium or Chrome. Install one, then run `npm test` again:',
      '  Debian    sudo apt-get install chromium',
      '  Ubuntu    sudo snap install chromium',
      '  Fedora    sudo dnf install chromium',
      '  macOS     brew install --cask google-chrome',
      '  Windows   winget install Google.Chrome',
      'Or set DOCKET_TEST_BROWSER to the path of one. `npm test -- unit` needs no browser.',
    ];
    throw new LaunchError([messageOf(error), '', ...advice].join('\n'), { cause: error });
  }
}
