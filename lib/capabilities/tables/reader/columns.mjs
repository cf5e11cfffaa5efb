import { dateOfSerial, readDate } from './dates.mjs';
import { readBoolean } from './evidence.mjs';
import { readNumber } from './numbers.mjs';
import { listSome, quote } from './sheet.mjs';

/** @typedef {import('./evidence.mjs').Evidence} Evidence */
/** @typedef {import('./sheet.mjs').RawCell} RawCell */
/** @typedef {import('../table').Column} Column */
/** @typedef {0 | 1} Convention Which half of a reading applies. */

/**
 * @typedef {object} Plan
 * @property {Column} column
 * @property {number} index its place in the file
 * @property {(cell: RawCell) => string | number | undefined} convert undefined if it cannot
 * @property {string[]} guesses
 */

const namesAnIdentifier =
  /^((tele)?phone|telefon|tel|fax|zip|postal|plz|version|post(?=.?code))[ _-]?(number|no|code)?$/i;
const namesADate =
  /(?<!\p{L})(date|datum|fecha|day)(?!\p{L})|(?<!up|candi|man|vali)(date|datum)$|_at$/iu;
const toleratedShare = 0.05;

/**
 * Gives each column a name and a type. One with no name and no values is left out.
 * @param {Evidence[]} evidence
 * @param {import('./header.mjs').Header} header
 * @param {import('./sheet.mjs').ReadAs} readAs
 * @param {boolean} isContinental
 * @returns {Plan[]}
 */
export function planColumns(evidence, header, readAs, isContinental) {
  const decimal = leaning(evidence.map(({ numbers }) => numbers)) ?? (isContinental ? 1 : 0);
  const seemsEuropean =
    isContinental ||
    decimal === 1 ||
    evidence.some(({ numbers }) => numbers.units.has('€') || numbers.units.has('£')) ||
    evidence.some(({ dates }) => /^\d+[.-]/.test(String(dates.ambiguous?.cell)));
  const order = leaning(evidence.map(({ dates }) => dates)) ?? (seemsEuropean ? 1 : 0);
  const asText = new Set(readAs.text_columns?.map((name) => name.toLowerCase()));
  const uniqueName = namer(header.names);

  return evidence.flatMap((seen, index) => {
    if (!header.names[index] && seen.filled === 0) return [];
    const name = uniqueName(index);
    const isText = asText.has(name.toLowerCase()) || namesAnIdentifier.test(name);
    const plan =
      (!isText && planTyped(name, seen, readAs, { decimal, order })) ||
      planText(name, seen, isText);
    plan.column.unit ??= header.units[index];
    return [{ ...plan, index }];
  });
}

/**
 * @param {string} name
 * @param {Evidence} seen
 * @param {import('./sheet.mjs').ReadAs} readAs
 * @param {{ decimal: Convention, order: Convention }} usual what the rest of the file suggests
 * @returns {Omit<Plan, 'index'> | undefined}
 */
function planTyped(name, seen, readAs, usual) {
  const { numbers, dates, booleans, words } = seen;
  const values = numbers.count + dates.count + booleans + words;
  /** @param {number} count */
  const prevails = (count) =>
    count > 0 && values - count <= Math.max(count >= 3 ? 1 : 0, values * toleratedShare);

  if (booleans > 0 && booleans === values) {
    return { column: { name, type: 'boolean' }, convert: readBoolean, guesses: [] };
  }
  if (prevails(dates.count)) {
    const given = readAs.dates && (readAs.dates === 'day_first' ? 1 : 0);
    return planDates(name, seen, choose(dates, given, usual.order));
  }
  if (!prevails(numbers.count) || seen.hasCodes || numbers.units.size > 1) return undefined;
  const given = readAs.decimal && (readAs.decimal === 'comma' ? 1 : 0);
  const choice = choose(numbers, given, usual.decimal);
  return planCountedDays(name, seen, choice.convention) ?? planNumbers(name, seen, choice);
}

/**
 * A column's own cells decide. Only where they cannot does the user's word count, and then a guess.
 * @param {import('./evidence.mjs').Tally<unknown>} tally
 * @param {Convention | undefined} given
 * @param {Convention} usual
 * @returns {{ convention: Convention, isGuess: boolean }}
 */
function choose(tally, given, usual) {
  const own = leaning([tally]);
  const isUnanimous = tally.only.first === 0 || tally.only.second === 0;
  if (own !== undefined && isUnanimous) return { convention: own, isGuess: false };
  return { convention: given ?? own ?? usual, isGuess: given === undefined };
}

/**
 * @param {import('./evidence.mjs').Tally<unknown>[]} tallies
 * @returns {Convention | undefined}
 */
function leaning(tallies) {
  const lead = tallies.reduce((sum, { only }) => sum + only.second - only.first, 0);
  if (lead === 0) return undefined;
  return lead > 0 ? 1 : 0;
}

/**
 * @param {string} name
 * @param {Evidence} seen
 * @param {{ convention: Convention, isGuess: boolean }} choice
 * @returns {Omit<Plan, 'index'>}
 */
function planNumbers(name, { numbers, totals }, { convention, isGuess }) {
  const [unit] = numbers.units;
  const guesses = [];
  if (isGuess && numbers.ambiguous) {
    const { cell, either } = numbers.ambiguous;
    guesses.push(
      `In ${quote(name)}, ${cell} was read as ${either[convention]}, with a ${convention ? 'comma' : 'point'} as the decimal mark. It could also mean ${either[1 - convention]}.`,
    );
  }
  if (unit === '%') guesses.push(`In ${quote(name)}, percentages are fractions: 25% is 0.25.`);
  const type = totals[convention]?.isWhole ? 'integer' : 'number';
  return {
    column: { name, type, unit: unit === '%' ? undefined : unit },
    convert: (cell) => pick(readNumber(cell), convention),
    guesses,
  };
}

/**
 * @param {string} name
 * @param {Evidence} seen
 * @param {{ convention: Convention, isGuess: boolean }} choice
 * @returns {Omit<Plan, 'index'>}
 */
function planDates(name, { dates, hasTimes }, { convention, isGuess }) {
  const guesses = [];
  if (isGuess && dates.ambiguous) {
    const { cell, either } = dates.ambiguous;
    const [taken, other] = [convention, 1 - convention].map((index) => either[index]?.slice(0, 10));
    guesses.push(
      `In ${quote(name)}, ${cell} was read ${convention ? 'day' : 'month'} first, as ${taken}. It could also mean ${other}.`,
    );
  }
  const [unit] = hasTimes ? dates.units : [];
  return {
    column: { name, type: hasTimes ? 'datetime' : 'date', unit },
    convert: (cell) => fitDate(pick(readDate(cell), convention), hasTimes),
    guesses,
  };
}

/**
 * Dates that were saved as numbers: 45322, or 20240131.
 * @param {string} name
 * @param {Evidence} seen
 * @param {Convention} convention
 * @returns {Omit<Plan, 'index'> | undefined}
 */
function planCountedDays(name, { least, most, totals, numbers }, convention) {
  const hasTimes = !totals[convention]?.isWhole;
  const isSerial = least > 20_000 && most < 60_000;
  const isPacked = least > 19_000_000 && most < 21_000_000 && !hasTimes;
  if (!namesADate.test(name) || numbers.units.size > 0 || !(isSerial || isPacked)) return undefined;
  /** @param {RawCell} cell */
  const convert = (cell) => {
    const value = pick(readNumber(cell), convention);
    if (value === undefined) return undefined;
    if (isSerial) return fitDate(dateOfSerial(value), hasTimes);
    return readDate(String(value).replace(/^(\d{4})(\d\d)/, '$1-$2-'))?.either[0];
  };
  if (!convert(least) || !convert(most)) return undefined;
  const guess = `In ${quote(name)}, numbers were read as dates: ${least} is ${convert(least)}.`;
  return { column: { name, type: hasTimes ? 'datetime' : 'date' }, convert, guesses: [guess] };
}

/**
 * SQL would add up the leading digits of such text without a word, so a near miss is told.
 * @param {string} name
 * @param {Evidence} seen
 * @param {boolean} isIntended
 * @returns {Omit<Plan, 'index'>}
 */
function planText(name, seen, isIntended) {
  const { numbers, dates, filled, hasCodes } = seen;
  const guesses = [];
  const lookalikes = seen.lookalikes()?.map(quote);
  if (lookalikes) {
    guesses.push(
      `In ${quote(name)}, ${listSome(lookalikes)} were kept apart, though they may be one value.`,
    );
  }
  if (!isIntended && numbers.units.size > 1 && numbers.count * 2 > filled) {
    guesses.push(`${quote(name)} mixes units (${listSome([...numbers.units])}), so it is text.`);
  } else if (
    !isIntended &&
    !hasCodes &&
    Math.max(numbers.count, dates.count) * 2 >= (filled || 1)
  ) {
    const kind = numbers.count > dates.count ? 'numbers' : 'dates';
    guesses.push(`${quote(name)} mixes ${kind} with other values, so it is text.`);
  }
  return { column: { name, type: 'text' }, convert: String, guesses };
}

/**
 * @template Value
 * @param {import('./numbers.mjs').Reading<Value> | undefined} reading
 * @param {Convention} convention
 * @returns {Value | undefined}
 */
function pick(reading, convention) {
  return reading?.either[convention] ?? reading?.either[1 - convention];
}

/**
 * @param {string | undefined} date
 * @param {boolean} hasTimes
 * @returns {string | undefined}
 */
function fitDate(date, hasTimes) {
  if (!hasTimes) return date?.slice(0, 10);
  return date?.length === 10 ? `${date} 00:00:00` : date;
}

/**
 * SQL's names ignore case. A name that the file gives is never taken by one that is made up.
 * @param {string[]} names
 * @returns {(index: number) => string}
 */
function namer(names) {
  const given = new Set(names.map((name) => name.toLowerCase()));
  const taken = new Set();
  return (index) => {
    const base = names[index] || `column_${index + 1}`;
    let name = base;
    /** @param {string} key */
    const isTaken = (key) => taken.has(key) || (name !== names[index] && given.has(key));
    for (let copy = 2; isTaken(name.toLowerCase()); copy += 1) name = `${base}_${copy}`;
    taken.add(name.toLowerCase());
    return name;
  };
}
