import { messageOf } from '@/lib/platform/errors';
import type { Backend, BackendName } from './backends';
import type { SandboxSettings } from './limits';
import { type Findings, selfTest } from './self-test';

export interface Choice {
  /** Undefined when none passed. Nothing then runs: there is no falling back on the bare host. */
  chosen?: Findings & { name: BackendName; backend: Backend };
  /** Each back end that was tried and failed, and why. */
  refused: { backend: BackendName; reason: string }[];
}

const candidates: Record<SandboxSettings['mode'], BackendName[]> = {
  auto: ['bubblewrap', 'portable'],
  bubblewrap: ['bubblewrap'],
  portable: ['portable'],
  off: [],
};

/** The first back end that the mode allows and that passes the self-test. */
export async function chooseBackend(
  { mode, limits }: Pick<SandboxSettings, 'mode' | 'limits'>,
  setUp: (name: BackendName) => Backend,
): Promise<Choice> {
  const refused: Choice['refused'] = [];
  for (const name of candidates[mode]) {
    try {
      const backend = setUp(name);
      return { chosen: { name, backend, ...(await selfTest(backend, limits)) }, refused };
    } catch (error) {
      refused.push({ backend: name, reason: messageOf(error) });
    }
  }
  return { refused };
}
