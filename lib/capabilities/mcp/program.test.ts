import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { startProgram } from './program';
import { maxResponseBytes } from './send';

const program = (command: string, ...args: string[]) =>
  ({ transport: 'stdio', command, args, env: {}, cwd: null }) as const;

test('stopping a program ends what it started, even if that ignores its input', async () => {
  const listener = createServer();
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void listener.close());
  const { port } = listener.address() as AddressInfo;
  const grandchild = `net.connect(${port}, '127.0.0.1')`;
  const launcher = program('sh', '-c', '"$@" & wait', 'sh', process.execPath, '-e', grandchild);
  const running = startProgram(launcher, () => {});
  const [socket] = await once(listener, 'connection');
  await Promise.all([once(socket.resume(), 'close'), running.stop()]);
  expect((await running.ended).message).toContain('SIGTERM');
});

test('a line that is too long ends the program', async () => {
  const lines: string[] = [];
  const script = `echo one; head -c ${maxResponseBytes + 1} /dev/zero; cat`;
  const running = startProgram(program('sh', '-c', script), (line) => lines.push(line));
  expect([(await running.ended).message, lines]).toEqual(['The answer is over 16 MB', ['one']]);
});
