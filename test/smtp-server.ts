import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';

export interface ReceivedMail {
  to: string[];
  /** Unfolded, one to a line. */
  headers: string;
  /** Every part, with quoted-printable undone. */
  body: string;
}

export const smtpLogin = { username: 'docket', password: 'smtp-secret-1234' };

function decode(quoted: string) {
  const bytes = quoted
    .replaceAll('=\r\n', '')
    .replaceAll(/=([\dA-F]{2})/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return Buffer.from(bytes, 'latin1').toString();
}

/** A mail server on loopback. `replies` answers the next mails: a code, or a cut connection. */
export async function startSmtpServer() {
  const received: ReceivedMail[] = [];
  const replies: (number | 'cut')[] = [];
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth({ username, password }, _session, done) {
      if (password === smtpLogin.password) done(null, { user: username });
      else done(new Error('Wrong password'));
    },
    onData(stream, { envelope }, done) {
      void text(stream).then((raw) => {
        const reply = replies.shift();
        if (typeof reply === 'number') {
          return done(Object.assign(new Error('Not this one'), { responseCode: reply }));
        }
        const end = raw.indexOf('\r\n\r\n');
        received.push({
          to: envelope.rcptTo.map(({ address }) => address),
          headers: raw
            .slice(0, end)
            .replaceAll(/\r\n\s+/g, ' ')
            .replaceAll('\r', ''),
          body: decode(raw.slice(end)),
        });
        if (reply === 'cut') for (const socket of sockets) socket.destroy();
        else done();
      });
    },
  });
  const sockets = new Set<{ destroy(): void }>();
  server.server.on('connection', (socket) => sockets.add(socket));
  // A client that hangs up is an error to this server, and some tests do just that.
  server.on('error', () => undefined);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.server.address() as AddressInfo;
  return {
    received,
    replies,
    settings: {
      host: '127.0.0.1',
      port,
      security: 'none',
      from: 'docket@example.com',
      ...smtpLogin,
    },
    close: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}
