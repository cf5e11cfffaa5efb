import { formatSize } from '@/lib/core/files/limits';

const endBytes = 10_000;

/** Keeps the start and the end of what a command prints. */
export class Output {
  #head: Buffer = Buffer.alloc(0);
  #tail: Buffer = Buffer.alloc(0);
  #size = 0;

  get size(): number {
    return this.#size;
  }

  add(bytes: Buffer): void {
    this.#size += bytes.length;
    const room = endBytes - this.#head.length;
    if (room > 0) this.#head = Buffer.concat([this.#head, bytes.subarray(0, room)]);
    const rest = bytes.subarray(room).subarray(-endBytes);
    this.#tail = Buffer.concat([this.#tail, rest]).subarray(-endBytes);
  }

  get text(): string {
    const omitted = this.#size - this.#head.length - this.#tail.length;
    if (omitted === 0) return plain(Buffer.concat([this.#head, this.#tail]));
    const head = plain(this.#head).replace(/\uFFFD$/, '');
    const tail = plain(this.#tail).replace(/^\uFFFD+/, '');
    return `${head}\n[${formatSize(omitted)} left out. Write long output to a file.]\n${tail}`;
  }
}

function plain(bytes: Buffer): string {
  return bytes.toString().replaceAll(/\x1b\[[\d;?]*[a-z]/gi, '');
}
