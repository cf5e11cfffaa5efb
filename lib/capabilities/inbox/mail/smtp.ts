import { messageOf } from '@/lib/platform/errors';
import { excerpt } from '@/lib/platform/text';
import type { Smtp } from './settings';

export interface Sender {
  send(to: string, message: Buffer): Promise<void>;
}

const timeouts = { connectionTimeout: 10_000, greetingTimeout: 10_000, socketTimeout: 30_000 };

/**
 * Connects and signs in, and only then calls `work`. Nodemailer's transport does all of it in one
 * call, which hides whether a failure came before the server had the mail, or maybe after.
 */
export async function withSmtp(smtp: Smtp, work: (sender: Sender) => Promise<void>): Promise<void> {
  const { default: Connection } = await import('nodemailer/lib/smtp-connection/index.js');
  const connection = new Connection({
    ...timeouts,
    host: smtp.host,
    port: smtp.port,
    secure: smtp.security === 'tls',
    requireTLS: smtp.security === 'starttls',
    ignoreTLS: smtp.security === 'none',
  });
  const broken = new Promise<Error>((resolve) => {
    connection.on('error', resolve);
    connection.on('end', () => resolve(new Error('The mail server closed the connection.')));
  });
  const step = async (start: (done: (error?: Error | null) => void) => void): Promise<void> => {
    const error = await Promise.race([broken, new Promise<Error | null | undefined>(start)]);
    if (error) throw error;
  };

  try {
    await step((done) => connection.connect(done));
    if (smtp.username) {
      await step((done) => connection.login({ user: smtp.username, pass: smtp.password }, done));
    }
    await work({
      send: (to, message) =>
        step((done) => connection.send({ from: smtp.from, to }, message, done)),
    });
    connection.quit();
  } catch (error) {
    connection.close();
    throw error;
  }
}

/** The server's code, if it answered. From 400 it means "later", and from 500 "never". */
export function replyCodeOf(error: unknown): number | undefined {
  const code = error instanceof Error && 'responseCode' in error ? error.responseCode : undefined;
  return typeof code === 'number' ? code : undefined;
}

export function describeSmtpFailure({ host, port, password }: Smtp, error: unknown): string {
  const said = password ? messageOf(error).replaceAll(password, '[password]') : messageOf(error);
  const cause = /wrong version number|packet length too long/.test(said)
    ? 'It does not speak TLS on that port. Try STARTTLS.'
    : said;
  return excerpt(`${host}:${port}: ${cause}`, 400);
}
