import type { Capability } from '@/lib/core/capability';
import type { Tool } from '@/lib/core/tools/tool';
import type { Platform } from '@/lib/platform/platform';
import { appOf } from './apps';
import { holdingsOf } from './holdings';
import { type Service, services } from './names';
import { providers } from './providers';
import { standingOf } from './standing';

/**
 * A delegated category, named for the service, that a user has while they are connected. Each tool's
 * `host` is filled in, unless it has its own and no base URL is set.
 */
export function serviceCapability(
  platform: Platform,
  service: Service,
  tools: readonly Tool[],
): Capability {
  const provider = providers[services[service].provider];
  const category = { name: service, delegated: true, tools };
  return {
    name: service,
    async toolsFor(actor) {
      const [{ connections }, app] = await Promise.all([
        holdingsOf(platform, actor),
        appOf(platform, actor.tenantId, provider.id),
      ]);
      const standing = standingOf(service, connections.get(provider.id), app);
      if ('fix' in standing) {
        const absent = [{ names: [service, `${service}_*`], category, ...standing }];
        return { categories: [], notices: [], absent };
      }
      const { api } = provider.endpoints(app);
      const ownHost = api && new URL(api).host;
      const placed = (tool: Tool): Tool => ({
        ...tool,
        host: ownHost ?? tool.host ?? provider.hosts[service],
      });
      return {
        categories: [{ ...category, tools: tools.map(placed) }],
        notices: [],
      };
    },
  };
}
