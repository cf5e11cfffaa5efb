import type { Interceptor } from '../connections.ts';

const site = 'https://github.example/ada/shop';
const logLines = [
  'Run npm test',
  '\u001b[31mFAIL\u001b[0m cart.test.ts',
  '##[error]Process completed with exit code 1.',
  ...Array.from({ length: 40 }, () => 'Cleaning up'),
];

/** What `emulate` lacks, in the shapes of GitHub's reference. `storage` is another origin. */
export function fillGaps(storage: string): Interceptor {
  const workflow = { id: 3, name: 'CI', path: '.github/workflows/ci.yml', state: 'active' };
  const run = {
    id: 70,
    name: 'CI',
    run_number: 12,
    event: 'push',
    status: 'completed',
    conclusion: 'failure',
    head_branch: 'main',
    head_sha: 'a'.repeat(40),
    created_at: '2026-01-05T10:00:00Z',
    run_started_at: '2026-01-05T10:00:00Z',
    triggering_actor: { login: 'grace' },
    html_url: `${site}/actions/runs/70`,
  };
  const runs = [run];
  const steps = [
    { name: 'Install', conclusion: 'success' },
    { name: 'Test', conclusion: 'failure' },
  ];
  const job = {
    id: 71,
    name: 'test',
    status: 'completed',
    conclusion: 'failure',
    html_url: site,
    steps,
  };
  const thread = {
    id: '5',
    unread: true,
    reason: 'review_requested',
    updated_at: run.created_at,
    repository: { full_name: 'ada/shop' },
    subject: { title: 'Batch the tax lookup', type: 'PullRequest', url: `${site}/pulls/2` },
  };
  const status = {
    context: 'deploy/preview',
    state: 'success',
    description: 'Ready',
    target_url: site,
  };
  const empty = (code: number) => new Response(null, { status: code });
  const json = Response.json.bind(Response);

  const answers: [RegExp, () => Response][] = [
    [/^GET .*\/actions\/workflows$/, () => json({ total_count: 1, workflows: [workflow] })],
    [/^GET .*\/workflows\/ci\.yml$/, () => json(workflow)],
    [/^GET .*\/runs$/, () => json({ total_count: runs.length, workflow_runs: runs })],
    [/^GET .*\/runs\/70$/, () => json(run)],
    [/^GET .*\/runs\/70\/jobs$/, () => json({ total_count: 1, jobs: [job] })],
    [/^GET .*\/jobs\/71\/logs$/, () => Response.redirect(`${storage}/log`, 302)],
    [/^POST .*\/runs\/70\/cancel$/, () => empty(202)],
    [
      /^POST .*\/runs\/70\/rerun(-failed-jobs)?$/,
      () => {
        const run_started_at = new Date().toISOString();
        Object.assign(run, { run_started_at, triggering_actor: { login: 'ada' } });
        return empty(201);
      },
    ],
    [
      /^POST .*\/ci\.yml\/dispatches$/,
      () => {
        runs.unshift({
          ...run,
          id: 80,
          event: 'workflow_dispatch',
          created_at: new Date().toISOString(),
        });
        return empty(204);
      },
    ],
    [/^GET .*\/commits\/[^/]+\/status$/, () => json({ state: 'success', statuses: [status] })],
    [/^GET .*\/notifications$/, () => json([thread])],
    [/^GET \/notifications\/threads\/5$/, () => json(thread)],
    [/^PATCH \/notifications\/threads\/5$/, () => empty(205)],
    [/^PUT \/notifications\/threads\/5\/subscription$/, () => json({ ignored: true })],
    [/^POST \/graphql$/, () => json({ data: { markPullRequestReadyForReview: {} } })],
  ];

  return async (request, forward) => {
    const line = `${request.method} ${request.path}`;
    const answer = answers.find(([pattern]) => pattern.test(line));
    if (answer) return answer[1]();
    const [, pull, rest] = /^\w+ (.*\/pulls\/\d+)\/(.+)$/.exec(line) ?? [];
    const sent = () => JSON.parse(request.body.toString());
    const bodyOf = (value: object) => Buffer.from(JSON.stringify(value));

    if (rest === 'reviews' && request.method === 'POST') {
      // The emulator knows only the older `position`.
      const comments = sent().comments?.map((one: object) => ({ ...one, position: 1 }));
      return forward({ body: bodyOf({ ...sent(), comments }) });
    }
    let response: Response | undefined;
    if (rest === 'files') {
      const { base, head } = await (await forward({ path: pull })).json();
      const path = pull!.replace(/pulls\/\d+$/, `compare/${base.sha}...${head.sha}`);
      response = json((await (await forward({ path })).json()).files);
    } else if (rest?.endsWith('/replies')) {
      const reply = { ...sent(), in_reply_to_id: Number(rest.split('/')[1]) };
      response = await forward({ path: `${pull}/comments`, body: bodyOf(reply) });
    }
    // It lent its data, but never saw the request that Docket made.
    if (response) request.emulated = false;
    return response;
  };
}

export const jobLog = logLines.map((line) => `2026-01-05T10:00:00.0000000Z ${line}\n`).join('');
