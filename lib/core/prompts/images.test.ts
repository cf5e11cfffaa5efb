import sharp from 'sharp';
import { expect, test } from 'vitest';
import { startAssistant, steps } from '@/test/assistant';
import { formOf } from '@/test/sample-files';
import type { ScriptedRequest } from '@/test/scripted-model';

const { app, model, lastPrompt, receipt } = await startAssistant({
  DOCKET_CONTEXT_TOKENS: '16000',
});

const picture = (width: number, height: number, background = 'teal') =>
  sharp({ create: { width, height, channels: 3, background } });

async function upload(name: string, bytes: Uint8Array): Promise<string> {
  return (await app.ok('POST', '/v1/files', { body: formOf({ [name]: bytes }) })).id;
}

function imagesIn(request: ScriptedRequest | undefined): Buffer[] {
  const found = JSON.stringify(request?.messages).matchAll(/data:image\/\w+;base64,([^"]+)/g);
  return Array.from(found, ([, data]) => Buffer.from(data!, 'base64'));
}

/** Checks that every prompt of the turn rebuilds to its digest, and returns them. */
async function rebuiltPrompts(turnId: string) {
  const { events } = await receipt(turnId);
  expect(JSON.stringify(events)).not.toMatch(/iVBORw0KGgo|\/9j\/2w/);
  const prompts = [];
  for (const { type, seq } of events) {
    if (type !== 'prompt_generated') continue;
    prompts.push(await app.ok('GET', `/v1/turns/${turnId}/prompts/${seq}`));
  }
  expect(prompts.map(({ verified }) => verified)).not.toContain(false);
  return prompts;
}

test('a model sees images: small ones as they are, and photos upright, smaller and bare', async () => {
  const small = await picture(40, 20).png().toBuffer();
  const photo = await picture(3000, 2000).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  const file_ids = [
    await upload('no-extension', small),
    await upload('photo.jpg', photo),
    await upload('text.png', Buffer.from('Not an image')),
  ];
  model.script(steps());
  const turn = await app.chat('Look', { session_id: 'sees', file_ids });
  const [first, second, ...others] = imagesIn(model.requests[0]);
  expect([first, others, turn.warnings]).toEqual([small, [], []]);
  const { width, height, exif } = await sharp(second).metadata();
  expect([width, height, exif]).toEqual([1045, 1568, undefined]);
  const [prompt] = await rebuiltPrompts(turn.turn_id);
  expect(prompt.messages[0].content[1]).toMatchObject({ data: expect.stringMatching(/^sha256:/) });

  await app.chat('And its colour?', { session_id: 'sees' });
  expect(imagesIn(model.requests.at(-1))).toHaveLength(2);
});

test.for([
  [400, 'messages[1].content must be a string'],
  [500, 'image input is not supported - hint: you may need to provide the mmproj'],
] as const)(
  'a model that refuses them with %s is told, and the user warned',
  async ([status, error]) => {
    model.script((request) => (imagesIn(request).length > 0 ? { status, error } : { text: 'Hm.' }));
    const file_ids = [await upload('cat.png', await picture(8, 8).png().toBuffer())];
    const turn = await app.chat('Look', { file_ids });
    expect(turn).toMatchObject({
      status: 'completed',
      warnings: [expect.stringContaining('did not take the image “cat.png”')],
    });
    expect(lastPrompt()).toContain('You cannot see the image');
    expect(await rebuiltPrompts(turn.turn_id)).toHaveLength(2);

    const next = await app.chat('Go on', { session_id: turn.session_id });
    expect([next.warnings, model.requests.length]).toEqual([[], 3]);
  },
);

test('a refusal with another cause fails the turn, and its retry has the images', async () => {
  model.script(() => ({ status: 402, error: 'Insufficient credits' }));
  const file_ids = [await upload('cat.png', await picture(8, 8).png().toBuffer())];
  const turn = await app.chat('Look', { file_ids });
  expect([turn.status, turn.warnings, model.requests.length]).toEqual(['failed', [], 2]);
  model.script(steps());
  await app.ok('POST', `/v1/turns/${turn.turn_id}/retry`, { body: {} });
  expect(imagesIn(model.requests.at(-1))).toHaveLength(1);
});

test('images count against the window, and a damaged one is left out', async () => {
  const damaged = (await picture(8, 8).png().toBuffer()).subarray(0, 20);
  const file_ids = [await upload('damaged.png', damaged)];
  for (const colour of ['red', 'green', 'blue', 'black', 'white']) {
    file_ids.push(await upload(`${colour}.png`, await picture(8, 8, colour).png().toBuffer()));
  }
  model.script(steps());
  const turn = await app.chat('Look', { file_ids });
  const shown = imagesIn(model.requests[0]).length;
  expect(shown).toBeGreaterThan(0);
  expect(turn.warnings).toHaveLength(6 - shown);
  expect([turn.warnings[0], turn.warnings.at(-1)]).toEqual([
    expect.stringContaining('“damaged.png” is damaged'),
    expect.stringContaining('“white.png” did not fit'),
  ]);
  const [prompt] = await rebuiltPrompts(turn.turn_id);
  expect(prompt.estimated_tokens).toBeGreaterThan(shown * 1600 + 1000);
});
