import { expect, test } from 'vitest';
import { readStandardDelivery } from './standard-webhook';

test("accepts the example that the standard's own libraries sign", () => {
  const headers = new Headers({
    'webhook-id': 'msg_p5jXN8AQM9LWM0D4loKWxJek',
    'webhook-timestamp': '1614265330',
    'webhook-signature': 'v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=',
  });
  const payload = '{"test": 2432232314}';
  const secret = 'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw';
  const delivery = { headers, body: Buffer.from(payload), secret };
  expect(readStandardDelivery(delivery, new Date(1_614_265_330_000))).toMatchObject({ payload });
});
