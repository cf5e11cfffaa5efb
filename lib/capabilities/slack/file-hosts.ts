import { ToolError } from '@/lib/core/tools/tool';

/** A file's address comes from Slack's answer, and for a linked file it is whatever its sharer chose. */
export function ownAddress(address: string | undefined, baseUrl: string | undefined): URL {
  const url = URL.parse(address ?? '');
  const base = new URL(baseUrl ?? 'https://slack.com');
  const isBelow = url?.protocol === 'https:' && url.host.endsWith(`.${base.host}`);
  if (url && (url.origin === base.origin || isBelow)) return url;
  throw new ToolError(`That file is kept at ${url?.host ?? 'no address'}, not in Slack.`);
}
