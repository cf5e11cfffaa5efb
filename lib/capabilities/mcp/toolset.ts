import { LRUCache } from 'lru-cache';
import type { Absence, Toolset } from '@/lib/core/capability';
import type { ToolCategory } from '@/lib/core/tools/tool';
import type { Actor } from '@/lib/platform/auth/actor';
import { callTool } from './call';
import type { Standing } from './catalog';
import type { Hub } from './hub';
import { createMonitor } from './monitor';
import { listedTools, rulesOf } from './review';
import { rulingOf } from './rules';
import { audienceOf, everyone, isPrivileged } from './servers';
import { toTool } from './to-tool';

const keptTools = 20_000;

/** Gives each turn the tools of the user's servers, as they were last listed. */
export function createToolsets(hub: Hub): (actor: Actor, needed: string[]) => Promise<Toolset> {
  const { core, catalog } = hub;
  const monitor = createMonitor(hub);
  const built = new LRUCache<string, { stamp: string; category: ToolCategory }>({
    maxSize: keptTools,
    sizeCalculation: ({ category }) => category.tools.length + 1,
  });

  async function categoryOf({ server, listing }: Standing, actor: Actor): Promise<ToolCategory> {
    const audience = audienceOf(server, actor);
    const key = `${server.id}:${audience}`;
    const stamp = `${server.revision}:${listing?.digest}:${isPrivileged(server, actor)}`;
    const known = built.get(key);
    if (known?.stamp === stamp) return known.category;
    const listed = await listedTools(core.db, server, audience);
    const rules = await rulesOf(core.db, server);
    const tools = listed.flatMap((tool) => {
      const ruling = rulingOf(server, actor, tool, rules.get(tool.name));
      if (!ruling.enabled) return [];
      return toTool(server, tool, ruling, (input, context) =>
        callTool(hub, { server, tool, input, context }),
      );
    });
    const personal = audience !== everyone || undefined;
    const category = { name: server.name, delegated: server.subagentsOnly, personal, tools };
    built.set(key, { stamp, category });
    return category;
  }

  /** Members read these, so they leave out the address and the cause. */
  function noticesOf(standing: Standing, actor: Actor): string[] {
    const { server, listing, need } = standing;
    const subject = `The MCP server ${server.name}`;
    if (need) return [];
    if (!listing?.digest) return [unavailable(standing)];
    if (listing.problem !== null) return [`${subject} is not answering, so its tools may fail.`];
    const isSlow = monitor.isSlow(standing, actor);
    return isSlow ? [`${subject} is slow to answer, so its tools may fail.`] : [];
  }

  return async (actor, needed) => {
    const isNeeded = ({ server }: Standing): boolean =>
      needed.some((tool) => tool.startsWith(`${server.name}__`));
    const before = await catalog.inForce(actor);
    await Promise.all(before.map((one) => monitor.refresh(one, actor, isNeeded(one))));
    const standings = await catalog.inForce(actor);
    // A lapsed sign-in keeps its tools, so that a call to one can offer to reconnect.
    const listed = standings.filter(({ listing }) => listing?.digest);
    return {
      categories: await Promise.all(listed.map((one) => categoryOf(one, actor))),
      notices: standings.flatMap((one) => noticesOf(one, actor)),
      absent: standings.filter((one) => !listed.includes(one)).map(absenceOf),
    };
  };
}

function unavailable({ server }: Standing): string {
  return `The MCP server ${server.name} is not answering, so its tools are unavailable.`;
}

function absenceOf(standing: Standing): Absence {
  const { server, need } = standing;
  const message = need?.message ?? unavailable(standing);
  return { names: [`${server.name}__*`], message, fix: need?.fix };
}
