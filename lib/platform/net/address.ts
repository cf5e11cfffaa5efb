import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

export type Address = ipaddr.IPv4 | ipaddr.IPv6;

const globalUnicast = ipaddr.parseCIDR('2000::/3');
const nat64 = ipaddr.parseCIDR('64:ff9b::/96');
/** Azure's host agent, which has a public address that only its own machines reach. */
const azureHost = '168.63.129.16';

/** A URL's host name as a resolver takes it: no brackets, and no dot at the end. */
export function bareHost(hostname: string): string {
  return hostname.toLowerCase().replaceAll(/^\[|\]$|\.$/g, '');
}

/** Undefined for a name. Odd spellings such as `0x7f.1` are for `URL` to write out first. */
export function parseAddress(host: string): Address | undefined {
  if (isIP(host) === 4) return ipaddr.parse(host);
  // ipaddr reads `::1.2.3.4` as `::ffff:1.2.3.4`, and a socket does not.
  const written = isIP(host) === 6 ? URL.parse(`http://[${host.replace(/%.*/, '')}]`) : null;
  return written ? ipaddr.parse(bareHost(written.hostname)) : undefined;
}

export function isPublicAddress(address: Address): boolean {
  if (address.kind() === 'ipv4') {
    return address.range() === 'unicast' && address.toString() !== azureHost;
  }
  // On a network with IPv6 alone, this is how every IPv4 site is reached.
  if (address.match(nat64)) {
    return isPublicAddress(ipaddr.fromByteArray(address.toByteArray().slice(12)));
  }
  // ipaddr calls whatever it has no name for unicast, `::7f00:1` included.
  return address.match(globalUnicast) && address.range() === 'unicast';
}
