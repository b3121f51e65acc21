import { BlockList, isIP } from 'node:net';

/** What IANA's special-purpose registry holds not to be globally reachable, with multicast and the reserved block. */
const SPECIAL_IPV4 = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.0.2.0/24',
  '192.88.99.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '198.51.100.0/24',
  '203.0.113.0/24',
  '224.0.0.0/3',
];
/** Azure's platform endpoint: a public number that leads to the machine's own host. */
const HOST_SERVICES = ['168.63.129.16/32'];
const GLOBAL_IPV6 = '2000::/3';
/** Inside the global block: protocol assignments (Teredo among them), documentation, and 6to4. */
const SPECIAL_IPV6 = ['2001::/23', '2001:db8::/32', '2002::/16', '3fff::/20'];
/** Mapped and NAT64 addresses end in an IPv4 address, and are as public as that is. */
const IPV4_CARRIERS = ['::ffff:', '64:ff9b::'];

let lists: Record<'ipv4' | 'ipv6' | 'routed', BlockList> | undefined;

function blockList(family: 'ipv4' | 'ipv6', subnets: string[]): BlockList {
  const list = new BlockList();
  for (const [network = '', bits] of subnets.map((subnet) => subnet.split('/'))) {
    list.addSubnet(network, Number(bits), family);
  }
  return list;
}

function buildLists(): NonNullable<typeof lists> {
  const ipv4 = [...SPECIAL_IPV4, ...HOST_SERVICES];
  const carried = (subnet: string): string[] =>
    IPV4_CARRIERS.map((prefix) => prefix + subnet.replace(/\d+$/, (bits) => `${96 + Number(bits)}`));
  return {
    ipv4: blockList('ipv4', ipv4),
    ipv6: blockList('ipv6', [...SPECIAL_IPV6, ...ipv4.flatMap(carried)]),
    routed: blockList('ipv6', [GLOBAL_IPV6, ...carried('0.0.0.0/0')]),
  };
}

/** Whether an IP address belongs to the public internet. Anything that is not an address does not. */
export function isPublicAddress(address: string): boolean {
  lists ??= buildLists();
  if (isIP(address) === 4) return !lists.ipv4.check(address, 'ipv4');
  if (isIP(address) !== 6 || address.includes('%')) return false;
  return lists.routed.check(address, 'ipv6') && !lists.ipv6.check(address, 'ipv6');
}
