import type { Vault } from '@/lib/platform/crypto/vault';
import { fillSecrets } from '../connections/secrets';
import type { Server } from './schema';
import { type Credentials, credentialsSchema } from './settings';

const secretName = /key|token|secret|pass|auth|credential|(^|[_-])pat$/i;

export function sealCredentials(
  vault: Vault,
  serverId: string,
  credentials: Credentials,
): Pick<Server, 'encryptedCredentials' | 'secretNames'> {
  const values = [...Object.values(credentials.headers), ...Object.values(credentials.env)];
  const named = values.flatMap((value) => fillSecrets(value, new Map()).missing);
  return {
    encryptedCredentials: vault.encrypt(JSON.stringify(credentials), `mcp:${serverId}`),
    secretNames: [...new Set(named)],
  };
}

export function openCredentials(vault: Vault, { id, encryptedCredentials }: Server): Credentials {
  const stored = encryptedCredentials ? vault.decrypt(encryptedCredentials, `mcp:${id}`) : '{}';
  return credentialsSchema.parse(JSON.parse(stored));
}

/**
 * The values to hide. Any header may be a key, but most arguments and variables are paths and
 * settings that results rightly repeat, so those count only where their name or shape says so.
 */
export function secretsIn({ headers, args, env }: Omit<Credentials, 'oauth'>): string[] {
  const labelled = [
    ...Object.entries(env),
    ...args.map((argument, index) => {
      const [, label, value] = /^([\w-]+)(?:=|: ?(?!\/\/))(.+)$/s.exec(argument) ?? [];
      if (label && value) return [label, value];
      const flag = args[index - 1] ?? '';
      return [/^-[\w-]+$/.test(flag) && !argument.startsWith('-') ? flag : '', argument];
    }),
  ];
  const found = labelled.flatMap(([label = '', value = '']) =>
    secretName.test(label) ? value : (URL.parse(value)?.password ?? []),
  );
  return [...Object.values(headers), ...found].flatMap((value) => [
    value,
    value.replace(/^\S+ +/, ''),
  ]);
}
