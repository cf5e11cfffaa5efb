import { remembering } from './remembering.mjs';

/** @typedef {import('./numbers.mjs').Reading<string>} DateReading Its unit is UTC if it had a zone. */

const timeOfDay =
  /(?:T|,? )(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?(?:([ap])\.?m\.?)? ?(Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$/i;
const yearFirst = /^(\d{4})(?:[-/.]|[年년] ?)(\d\d?)(?:[-/.]|[月월] ?)(\d\d?)[日일]?$/;
// With dots, a short year needs two digits throughout: 1.2.10 is a version.
const yearLast =
  /^(\d\d?)(?:[-/]|\. ?)(\d\d?)(?:[-/]|\. ?)(\d{4})$|^(\d\d?)[-/](\d\d?)[-/](\d\d)$|^(\d\d)\.(\d\d)\.(\d\d)$/;
const dayThenName =
  /^(?:\p{L}+\.?,? )?(\d\d?)(?:\.|st|nd|rd|th|er)?[ -/]?(?:de |of )?(\p{L}{3,})\.?,?[ -/]?(?:de )?(\d{4}|\d\d)$/u;
const nameThenDay = /^(?:\p{L}+\.?,? )?(\p{L}{3,})\.?[ -](\d\d?)(?:st|nd|rd|th)?,?[ -](\d{4})$/u;
const dayMilliseconds = 86_400_000;
const readKnownDay = remembering(readDay);

const months = new Map(
  ['en', 'en-GB', 'de', 'fr', 'es', 'it', 'nl', 'pt'].flatMap((locale) =>
    /** @type {const} */ (['long', 'short']).flatMap((month) => {
      const format = new Intl.DateTimeFormat(locale, { month, timeZone: 'UTC' });
      return Array.from({ length: 12 }, (_, index) => {
        const name = format.format(Date.UTC(2000, index)).toLowerCase().replace('.', '');
        return /** @type {const} */ ([name, index + 1]);
      });
    }),
  ),
);

/**
 * As SQLite spells it: `2024-01-31`, or `2024-01-31 09:30:00`. Month first, then day first.
 * @param {import('./sheet.mjs').RawCell} cell
 * @returns {DateReading | undefined}
 */
export function readDate(cell) {
  if (typeof cell === 'number' || cell.length < 6 || cell.length > 48) return undefined;
  const text = /[^\S ]| {2}/.test(cell) ? cell.replaceAll(/\s+/g, ' ') : cell;
  const time = text.includes(':') ? timeOfDay.exec(text) : null;
  const days = readKnownDay(time ? text.slice(0, time.index) : text) ?? [];
  const [first, second] = days.map((day) => (day && time ? withTime(day, time) : day));
  if (!first && !second) return undefined;
  return { either: [first, second], unit: time?.[6] && 'UTC' };
}

/**
 * @param {string} text
 * @returns {(string | undefined)[]}
 */
function readDay(text) {
  const numeric = yearFirst.exec(text);
  if (numeric) return Array(2).fill(dayOf(numeric[1], numeric[2], numeric[3]));
  const [one, other, year] = yearLast.exec(text)?.slice(1).filter(Boolean) ?? [];
  if (year) return [dayOf(year, one, other), dayOf(year, other, one)];
  const british = dayThenName.exec(text);
  const named = british ?? nameThenDay.exec(text);
  if (!named) return [];
  const [day, name] = british ? [named[1], named[2]] : [named[2], named[1]];
  return Array(2).fill(dayOf(named[3], months.get(name?.toLowerCase() ?? ''), day));
}

/**
 * @param {string | undefined} yearDigits
 * @param {string | number | undefined} month
 * @param {string | undefined} day
 * @returns {string | undefined}
 */
function dayOf(yearDigits = '', month = 0, day = '') {
  const short = Number(yearDigits);
  const year = yearDigits.length > 2 ? short : short + (short < 69 ? 2000 : 1900);
  const date = new Date(Date.UTC(year, Number(month) - 1, Number(day)));
  if (date.getUTCFullYear() !== year || date.getUTCMonth() !== Number(month) - 1) return undefined;
  return `${String(year).padStart(4, '0')}-${twoDigits(month)}-${twoDigits(day)}`;
}

/**
 * @param {string} day
 * @param {RegExpExecArray} time
 * @returns {string | undefined}
 */
function withTime(day, [, hours, minutes, seconds = '00', fraction = '', half, zone = '']) {
  const afternoon = half?.toLowerCase() === 'p' ? 12 : 0;
  const hour = half ? (Number(hours) % 12) + afternoon : Number(hours);
  if (hour > 23 || Number(minutes) > 59 || Number(seconds) > 59) return undefined;
  const rest = /[1-9]/.test(fraction) ? `.${fraction.padEnd(3, '0').slice(0, 3)}` : '';
  const clock = `${twoDigits(hour)}:${minutes}:${seconds}${rest}`;
  if (!/^[+-]/.test(zone)) return `${day} ${clock}`;
  const offset = `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : '00'}`;
  return spell(Date.parse(`${day}T${clock}${offset}`));
}

/**
 * A spreadsheet's count of days, to the second.
 * @param {number} serial
 * @returns {string | undefined}
 */
export function dateOfSerial(serial) {
  // Spreadsheets count a 29 February 1900 that never was.
  const days = serial - (serial < 61 ? 25_568 : 25_569);
  return spell(Math.round((days * dayMilliseconds) / 1000) * 1000)?.replace(' 00:00:00', '');
}

/**
 * @param {number} milliseconds
 * @returns {string | undefined}
 */
function spell(milliseconds) {
  const date = new Date(milliseconds);
  const year = date.getUTCFullYear();
  if (!(year > 0 && year < 10_000)) return undefined;
  return date
    .toISOString()
    .replace('T', ' ')
    .replace(/(\.000)?Z$/, '');
}

/**
 * @param {string | number} value
 * @returns {string}
 */
function twoDigits(value) {
  return String(value).padStart(2, '0');
}
