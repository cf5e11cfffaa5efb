const maxEntries = 20_000;

/**
 * A column repeats a few spellings over a great many rows, so each is worked out once.
 * @template Value
 * @param {(text: string) => Value | undefined} read
 * @returns {(text: string) => Value | undefined}
 */
export function remembering(read) {
  /** @type {Map<string, { value: Value | undefined }>} */
  const known = new Map();
  return (text) => {
    let entry = known.get(text);
    if (!entry) {
      if (known.size >= maxEntries) known.clear();
      entry = { value: read(text) };
      known.set(text, entry);
    }
    return entry.value;
  };
}
