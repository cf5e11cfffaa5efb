import type { NextConfig } from 'next';

/** Were a download opened all the same, it would have no origin, run nothing and load nothing. */
const downloadPolicy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:";

const config: NextConfig = {
  agentRules: false,
  poweredByHeader: false,
  // The type checker runs in CI; repeating it here would only slow a user's first start.
  typescript: { ignoreBuildErrors: true },
  rewrites: async () => ({
    fallback: [{ source: '/v1/:path*', destination: '/api/no-such-route' }],
  }),
  headers: async () => [
    {
      source: '/:path*',
      headers: [
        { key: 'X-Content-Type-Options', value: 'nosniff' },
        { key: 'X-Frame-Options', value: 'DENY' },
        { key: 'Referrer-Policy', value: 'same-origin' },
        {
          key: 'Content-Security-Policy',
          value:
            "img-src 'self' data:; connect-src 'self'; object-src 'none'; frame-src 'none'; base-uri 'none'",
        },
      ],
    },
    // A header set here wins over a route's own, and a later entry over an earlier one.
    ...['/v1/artifacts/:id', '/v1/files/:id/content'].map((source) => ({
      source,
      headers: [{ key: 'Content-Security-Policy', value: downloadPolicy }],
    })),
  ],
};

export default config;
