import { deleteSecret, saveSecret, secretSchema } from '@/lib/capabilities/connections/secrets';
import { route } from '@/lib/route';

export const PUT = route({
  summary: 'Store a secret under this name. It is never shown again',
  role: 'member',
  body: secretSchema,
  handle: ({ runtime, actor, params, body }) => saveSecret(runtime, actor, params.id, body.value),
});

export const DELETE = route({
  summary: 'Delete a secret',
  role: 'member',
  handle: ({ runtime, actor, params }) => deleteSecret(runtime, actor, params.id),
});
