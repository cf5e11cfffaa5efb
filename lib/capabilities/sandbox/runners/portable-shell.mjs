import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Bash, defineCommand, InMemoryFs, latin1FromBytes } from 'just-bash';

const launcher = readFileSync(new URL('launch.py', import.meta.url));
const launcherPath = '/usr/lib/launch.py';

/** The server's clock and the watchdog end a runaway. These counts would only end honest work. */
const uncounted = {
  maxCommandCount: Infinity,
  maxLoopIterations: Infinity,
  maxAwkIterations: Infinity,
  maxSedIterations: Infinity,
  maxJqIterations: Infinity,
  maxWorkUnits: Infinity,
  maxPythonTimeoutMs: 3_600_000,
  maxSqliteTimeoutMs: 3_600_000,
};

/** just-bash reads through links but writes over them. This writes through them, as Unix does. */
export class Files extends InMemoryFs {
  /**
   * @override
   * @param {Parameters<InMemoryFs['writeFile']>} given
   */
  async writeFile(...[name, ...rest]) {
    return super.writeFile(await this.#destination(name), ...rest);
  }

  /**
   * @override
   * @param {Parameters<InMemoryFs['appendFile']>} given
   */
  async appendFile(...[name, ...rest]) {
    return super.appendFile(await this.#destination(name), ...rest);
  }

  /**
   * @param {string} name
   * @returns {Promise<string>}
   */
  async #destination(name) {
    if (await this.exists(name)) return this.realpath(name);
    const { dir, base } = path.posix.parse(name);
    return (await this.exists(dir)) ? path.posix.join(await this.realpath(dir), base) : name;
  }
}

/**
 * A shell over these files, with no network.
 *
 * @param {Files} fs
 * @param {Record<string, string>} env
 * @returns {Bash}
 */
export function createShell(fs, env) {
  const options = { fs, env, cwd: '/workspace', executionLimits: uncounted };
  const interpreter = new Bash({ ...options, python: true });
  fs.writeFileSync(launcherPath, launcher);
  const customCommands = ['python', 'python3'].map((name) =>
    defineCommand(name, async (args, context) => {
      const { stdout, stderr, exitCode } = await interpreter.exec(`python3 ${launcherPath} run`, {
        args,
        cwd: context.cwd,
        env: context.exportedEnv,
        stdin: latin1FromBytes(context.stdin),
        stdinKind: 'bytes',
        signal: context.signal,
      });
      return { stdout, stderr, exitCode };
    }),
  );
  return new Bash({ ...options, customCommands });
}
