import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { nodeProgram, type Program } from '@/lib/platform/child/converse';
import type { Config } from '@/lib/platform/config';
import type { Limits } from './limits';
import { seccompFilter } from './seccomp';

export type BackendName = 'bubblewrap' | 'portable';

/** Says what to start for one command, over a workspace of that many bytes. */
export type Backend = (limits: Limits, workspaceBytes: number) => Program;

type Folders = Pick<Config, 'root' | 'dataDir'>;

const runners = 'lib/capabilities/sandbox/runners';
const nobody = 65_534;
const pageBytes = 4096;

/** What the system's packages installed. Not `/usr/local` or `/usr/src`, where people keep their own. */
const systemPaths = [
  ...['bin', 'sbin', 'lib', 'lib64'].flatMap((name) => [`/usr/${name}`, `/${name}`]),
  '/usr/libexec',
  '/usr/include',
  '/usr/share',
  '/etc/alternatives',
  '/etc/fonts',
  '/etc/ld.so.cache',
  '/etc/matplotlibrc',
];

/** Throws, with the reason, where it cannot be set up. */
export function bubblewrap({ root, dataDir }: Folders): Backend {
  if (process.platform !== 'linux') throw new Error('It runs only on Linux.');
  const file = [...(process.env.PATH ?? '').split(':'), '/usr/bin']
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(/* turbopackIgnore: true */ folder, 'bwrap'))
    .find((candidate) => existsSync(/* turbopackIgnore: true */ candidate));
  if (!file) throw new Error('It is not installed.');
  if (!existsSync(/* turbopackIgnore: true */ '/usr/bin/python3')) {
    throw new Error('It needs /usr/bin/python3, which is not installed.');
  }
  const supervisor = readFileSync(
    /* turbopackIgnore: true */ path.join(
      /* turbopackIgnore: true */ root,
      runners,
      'supervisor.py',
    ),
  );
  const descriptors = [
    seccompFilter(),
    supervisor,
    Buffer.from('sandbox:x:1000:1000::/tmp:/bin/bash\n'),
    Buffer.from('sandbox:x:1000:\n'),
    Buffer.from('127.0.0.1 localhost sandbox\n'),
  ];
  const system = [...systemPaths.flatMap(showReadOnly), ...[root, dataDir].flatMap(hide)];

  return (limits) => ({
    file,
    descriptors,
    // The kernel's process limit does not hold for root.
    id: process.getuid?.() === 0 ? nobody : undefined,
    args: [
      ['--unshare-all', '--unshare-user', '--disable-userns', '--uid', '1000', '--gid', '1000'],
      ['--die-with-parent', '--new-session', '--as-pid-1', '--cap-drop', 'ALL', '--seccomp', '3'],
      ['--clearenv', '--setenv', 'LC_ALL', 'C.UTF-8', '--hostname', 'sandbox'],
      system,
      ['--file', '4', '/opt/supervisor.py', '--symlink', '/usr/bin/python3', '/opt/bin/python'],
      ['--file', '5', '/etc/passwd', '--file', '6', '/etc/group', '--file', '7', '/etc/hosts'],
      ['--proc', '/proc', '--dev', '/dev'],
      memoryFolder('/dev/shm', limits.scratchBytes),
      memoryFolder('/tmp', limits.scratchBytes),
      // Each file takes up whole pages.
      memoryFolder('/workspace', limits.diskBytes + (limits.entries + 1) * pageBytes),
      ['--remount-ro', '/dev', '--remount-ro', '/', '--chdir', '/workspace'],
      ['--', '/usr/bin/python3', '-I', '-S', '/opt/supervisor.py'],
    ].flat(),
  });
}

function memoryFolder(folder: string, bytes: number): string[] {
  return ['--size', String(bytes), '--tmpfs', folder];
}

function showReadOnly(name: string): string[] {
  const status = lstatSync(/* turbopackIgnore: true */ name, { throwIfNoEntry: false });
  if (!status) return [];
  return status.isSymbolicLink()
    ? ['--symlink', readlinkSync(/* turbopackIgnore: true */ name), name]
    : ['--ro-bind', name, name];
}

/** Docket may itself be installed among the system's files, with its settings beside it. */
function hide(folder: string): string[] {
  if (!existsSync(/* turbopackIgnore: true */ folder)) return [];
  const real = realpathSync(/* turbopackIgnore: true */ folder);
  const isShown = systemPaths.some((shown) => real.startsWith(`${shown}/`));
  return isShown ? ['--tmpfs', real, '--remount-ro', real] : [];
}

/** Should the interpreter be broken out of, Node still lets it read only code, and start nothing. */
export function portable({ root }: Folders): Backend {
  const packages = path.join(/* turbopackIgnore: true */ root, 'node_modules');
  const readable = [
    path.join(/* turbopackIgnore: true */ root, runners),
    path.join(/* turbopackIgnore: true */ root, 'lib/platform/child'),
    ...new Set([packages, realpathSync(/* turbopackIgnore: true */ packages)]),
  ];
  const flags = [
    '--permission',
    '--allow-worker',
    ...readable.map((at) => `--allow-fs-read=${at}`),
  ];
  return (limits, workspaceBytes) => {
    const memory = limits.memoryBytes + workspaceBytes;
    const { file, args } = nodeProgram(root, `${runners}/portable.mjs`, memory, flags);
    return { file, args: [...args, String(limits.diskBytes + limits.scratchBytes)] };
  };
}
