import { createHmac } from 'node:crypto';

/** The headers of a delivery, as Standard Webhooks has a sender make them. */
export function signed(secret: string, id: string, body: string, at = Date.now()) {
  const timestamp = String(Math.floor(at / 1000));
  const key = Buffer.from(secret.replace('whsec_', ''), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
}
