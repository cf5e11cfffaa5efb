export const providerIds = ['google', 'slack', 'github'] as const;
export type ProviderId = (typeof providerIds)[number];

/** What a subagent works with. One connection to Google serves two. */
export const services = {
  gmail: { provider: 'google', label: 'Gmail' },
  calendar: { provider: 'google', label: 'Google Calendar' },
  slack: { provider: 'slack', label: 'Slack' },
  github: { provider: 'github', label: 'GitHub' },
} as const satisfies Record<string, { provider: ProviderId; label: string }>;

export type Service = keyof typeof services;

export function connectionPage(provider: ProviderId): string {
  return `/connections#${provider}`;
}
