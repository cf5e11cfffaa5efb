/** System calls that namespaces leave dangerous, by their numbers on x64 and arm64. */
const refusedCalls = {
  // They hold memory that belongs to no process, so the supervisor would not count it.
  shmget: [29, 194],
  semget: [64, 190],
  msgget: [68, 186],
  mq_open: [240, 180],
  memfd_create: [319, 279],
  memfd_secret: [447, 447],
  // The server's session keyring is inherited.
  add_key: [248, 217],
  request_key: [249, 218],
  keyctl: [250, 219],
  // Large parts of the kernel that analysis never needs. io_uring would also get round this filter.
  perf_event_open: [298, 241],
  bpf: [321, 280],
  userfaultfd: [323, 282],
  io_uring_setup: [425, 425],
} as const;

const architectures = new Map([
  ['x64', { column: 0, audit: 0xc000_003e, socket: 41 } as const],
  ['arm64', { column: 1, audit: 0xc000_00b7, socket: 198 } as const],
]);

/** Unix, IPv4, IPv6 and netlink. Others, such as vsock, reach outside a network namespace. */
const socketFamilies = [1, 2, 10, 16];

type Instruction = [code: number, ifTrue: number, ifFalse: number, value: number];

const offsets = { call: 0, architecture: 4, firstArgument: 16 };
const firstX32Call = 0x4000_0000;
const allow: Instruction = [0x06, 0, 0, 0x7fff_0000];
/** Fails with ENOSYS, which programs take as an old kernel and work around. */
const refuse: Instruction = [0x06, 0, 0, 0x0005_0026];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const when = (value: number, then: Instruction): Instruction[] => [[0x15, 0, 1, value], then];
const unless = (value: number, then: Instruction): Instruction[] => [[0x15, 1, 0, value], then];
const from = (value: number, then: Instruction): Instruction[] => [[0x35, 0, 1, value], then];

/** The classic BPF program that bubblewrap's `--seccomp` reads. */
export function seccompFilter(): Uint8Array {
  const architecture = architectures.get(process.arch);
  if (!architecture) throw new Error(`It is set up for x64 and arm64, not ${process.arch}.`);
  const program = [
    load(offsets.architecture),
    ...unless(architecture.audit, refuse),
    load(offsets.call),
    ...from(firstX32Call, refuse),
    ...Object.values(refusedCalls).flatMap((numbers) => when(numbers[architecture.column], refuse)),
    ...unless(architecture.socket, allow),
    load(offsets.firstArgument),
    ...socketFamilies.flatMap((family) => when(family, allow)),
    refuse,
  ];
  const bytes = Buffer.alloc(program.length * 8);
  for (const [index, [code, ifTrue, ifFalse, value]] of program.entries()) {
    bytes.writeUInt16LE(code, index * 8);
    bytes.set([ifTrue, ifFalse], index * 8 + 2);
    bytes.writeUInt32LE(value, index * 8 + 4);
  }
  return bytes;
}
