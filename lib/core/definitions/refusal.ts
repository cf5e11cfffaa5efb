/** Why a file does not load. Lines count from 1. */
export interface Refusal {
  line: number;
  cause: string;
}

export interface Refused {
  refusal: Refusal;
  /** Further on in the file, where the parser could go on. */
  others?: Refusal[];
}

export const maxFileBytes = 256 * 1024;
export const tooLarge = { line: 1, cause: `The file is over ${maxFileBytes / 1024} KB.` };

/** Ends the parsing of a file. It never leaves `orRefusal`, which turns it into a result. */
export function refuse(line: number, cause: string): never {
  throw Object.assign(new Error(cause), { refusal: { line, cause } });
}

export function isRefused(value: unknown): value is Refused {
  return typeof value === 'object' && value !== null && 'refusal' in value;
}

export function orRefusal<Loaded>(bytes: Uint8Array, parse: () => Loaded): Loaded | Refused {
  if (bytes.length > maxFileBytes) return { refusal: tooLarge };
  try {
    return parse();
  } catch (error) {
    if (isRefused(error)) return { refusal: error.refusal };
    throw error;
  }
}
