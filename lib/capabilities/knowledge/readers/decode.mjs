import { isUtf8 } from 'node:buffer';
import chardet from 'chardet';
import iconv from 'iconv-lite';

/** @type {[encoding: string, mark: string][]} UTF-32's mark starts with UTF-16's, so it is first. */
const marks = [
  ['utf-32le', 'fffe0000'],
  ['utf-32be', '0000feff'],
  ['utf-16le', 'fffe'],
  ['utf-16be', 'feff'],
];
const sampleBytes = 256 * 1024;
const westernEncodings = ['windows-1252', 'macintosh', 'cp850'];
const westernLetters = /(?<=\p{L})[àáâãäåæçèéêëíîïñóôõöøùúûüß]|[ÄÖÜÉäöüéà](?=\p{Ll})/gu;
const westernSigns = /[€£§°«»]|(?<=\s)[“„‘–—]|[”’…](?!\p{L}{3})/gu;
const westernGuess = /^(iso-8859-1|windows-1252)$/i;
const latinGuess = /^(iso-8859-[129]|windows-125[0247])$/i;
/** Unassigned bytes, control codes and box drawing, which show that a guess is wrong. */
const notProse = /[\x80-\x9f\u2500-\u259f\ufffd]/g;
/** Polish letters as a Western encoding shows them: signs inside words. */
const signsInWords = /[£¥¯](?=[a-z]{2})|(?<=[a-z]{3})[³¹]|(?<=[a-z])[³¹¿](?=[a-z])/g;

/**
 * Text as people save it: by its byte order mark, as UTF-8, as it declares, and only then by a guess.
 * @param {Buffer} bytes
 * @param {string} [declared] an encoding that the file names for itself
 * @returns {{ text: string, warnings: string[] }}
 */
export function decode(bytes, declared) {
  const certain = wideEncodingOf(bytes) ?? (isUtf8(bytes) ? 'utf-8' : undefined);
  if (certain) return { text: iconv.decode(bytes, certain), warnings: [] };
  if (isDamagedUtf8(bytes.subarray(0, sampleBytes))) {
    const warning = 'Some characters are damaged, and are shown as \ufffd.';
    return { text: iconv.decode(bytes, 'utf-8'), warnings: [warning] };
  }
  if (declared && !/^utf/i.test(declared) && iconv.encodingExists(declared)) {
    // As in a browser, Latin-1 means Windows-1252.
    const encoding = /^(iso-8859-1|latin1|(us-)?ascii)$/i.test(declared) ? 'cp1252' : declared;
    return { text: iconv.decode(bytes, encoding), warnings: [] };
  }
  const guess = guessEncoding(bytes.subarray(0, sampleBytes));
  const warning = `The file is not UTF-8 and was read as ${guess}. If its letters look wrong, save it as UTF-8 and upload it again.`;
  return { text: iconv.decode(bytes, guess), warnings: [warning] };
}

/**
 * @param {Buffer} bytes
 * @returns {string | undefined}
 */
function wideEncodingOf(bytes) {
  const start = bytes.toString('hex', 0, 4);
  const marked = marks.find(([, mark]) => start.startsWith(mark));
  if (marked) return marked[0];
  // With no mark, UTF-16 shows in the zero that goes with each ASCII character.
  const sample = bytes.subarray(0, 4096);
  const [even = 0, odd = 0] = [0, 1].map(
    (parity) => sample.filter((byte, index) => byte === 0 && index % 2 === parity).length,
  );
  if (Math.max(even, odd) <= sample.length / 8) return undefined;
  if (odd > even * 10) return 'utf-16le';
  return even > odd * 10 ? 'utf-16be' : undefined;
}

/**
 * Other encodings rarely form valid sequences, so these, or half of an emoji, give UTF-8 away.
 * @param {Buffer} sample
 * @returns {boolean}
 */
function isDamagedUtf8(sample) {
  if (sample.toString('hex', 0, 3) === 'efbbbf') return true;
  const halves = /\xed[\xa0-\xbf][\x80-\xbf]|\xf0\x9f[\x80-\xbf]?(?![\x80-\xbf])/g;
  const rest = Buffer.from(sample.toString('latin1').replaceAll(halves, ''), 'latin1');
  if (rest.length < sample.length && isUtf8(rest)) return true;
  const text = rest.toString();
  return count(text, /[^\0-\x7f\ufffd]/gu) > count(text, /\ufffd/g) * 2;
}

/**
 * @param {Buffer} sample
 * @returns {string}
 */
function guessEncoding(sample) {
  const raw = sample.toString('latin1');
  const guesses = chardet
    .analyse(sample)
    .filter(({ name }) => !/^(utf|ascii)/i.test(name) && iconv.encodingExists(name));
  // Accents stand alone among ASCII letters, while other scripts come in runs.
  const isLatin = count(raw, /[\x80-\xff](?=[\x80-\xff]{2})/g) * 5 < count(raw, /[\x80-\xff]/g);
  /** @param {string} encoding */
  const isProse = (encoding) => {
    // The sample may end in the middle of a character.
    const text = iconv.decode(sample, encoding).slice(0, -1);
    return count(text, notProse) * 50 <= count(text, /[^\0-\x7f]/g);
  };
  const best = guesses.find(
    ({ name }) => latinGuess.test(name) === isLatin && (isLatin || isProse(name)),
  );
  if (!best && !isLatin && !/[a-z][\xc0-\xff]|[\xc0-\xff][a-z]/i.test(raw)) return 'windows-1251';
  if (isLatin && count(raw, signsInWords) * 5 > count(raw, /[\x80-\xff]/g)) return 'windows-1250';
  // On a few lines of Latin text the detector is wrong more often than not.
  const isTrusted = !isLatin || (sample.length >= 400 && (best?.confidence ?? 0) >= 25);
  if (best && isTrusted && !westernGuess.test(best.name)) return best.name;

  /** @param {string} encoding */
  const fit = (encoding) => {
    const text = iconv.decode(sample, encoding);
    return count(text, westernLetters) + count(text, westernSigns);
  };
  return westernEncodings.reduce((most, next) => (fit(next) > fit(most) ? next : most));
}

/**
 * @param {string} text
 * @param {RegExp} pattern
 * @returns {number}
 */
function count(text, pattern) {
  return text.match(pattern)?.length ?? 0;
}
