import { eq } from 'drizzle-orm';
import type { Vault } from '@/lib/platform/crypto/vault';
import { AppError } from '@/lib/platform/errors';
import { lockWorkflow } from './rows';
import { type WorkflowRow, workflows } from './schema';
import { isStandardSecret, newSecret } from './standard-webhook';
import { isHook } from './workflow';
import type { Editor } from './write';

const contextOf = (id: string): string => `workflow:${id}`;

export function secretOf(vault: Vault, { id, encryptedSecret }: WorkflowRow): string | null {
  return encryptedSecret && vault.decrypt(encryptedSecret, contextOf(id));
}

/** The old one stops working at once. It returns the secret only if it made it. */
export async function replaceSecret(
  { core, tx, actor }: Editor,
  id: string,
  given?: string,
): Promise<string | null> {
  const { trigger } = await lockWorkflow(tx, actor, id);
  if (!isHook(trigger)) {
    throw new AppError(
      'conflict',
      'This workflow is not started by a webhook, so it has no secret.',
    );
  }
  if (trigger.kind === 'slack' && !given) {
    const message = "secret: Give the Signing Secret, from your Slack app's Basic Information.";
    throw new AppError('invalid_request', message);
  }
  if (trigger.kind === 'webhook' && given && !isStandardSecret(given)) {
    throw new AppError('invalid_request', 'secret: Use whsec_, then 24 to 64 bytes in base64.');
  }
  const secret = given ?? newSecret();
  const encryptedSecret = core.vault.encrypt(secret, contextOf(id));
  await tx.update(workflows).set({ encryptedSecret }).where(eq(workflows.id, id));
  return given ? null : secret;
}
