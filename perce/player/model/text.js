// How sentences for users are written: whole, with named values, so that each can be translated.
// The language and the notation come from Python: see perce/text/.

const WHOLE = new Intl.NumberFormat("en-US");

/** @type {Record<string, {forms: Record<string, string[]>, formFor: number[]}>} */
const catalogues = { en: { forms: {}, formFor: [] } };
/** @type {Pick<Wording, "language" | "notation" | "rewrites">} */
export const wording = { language: "en", notation: {}, rewrites: [] };
/** @type {Map<string, string>} */
const known = new Map();

/** A language must be loaded before it is used. @param {string} language */
export async function loadLanguage(language) {
  // In a page of one file, modules have names in place of addresses.
  const folder = import.meta.url.startsWith("data:") ? "perce" : "..";
  catalogues[language] ??= (await import(`${folder}/text/${language}.js`)).default;
}

/** @param {typeof wording} wanted */
export function useWording(wanted) {
  if (String(wanted.rewrites) !== String(wording.rewrites)) known.clear();
  Object.assign(wording, wanted);
}

/** A formula, in the visitor's notation. @param {string} text */
export function rewritten(text) {
  let found = known.get(text);
  if (found === undefined) {
    found = text;
    for (const [pattern, replacement] of wording.rewrites)
      found = found.replace(new RegExp(pattern, "g"), replacement);
    known.set(text, found);
  }
  return found;
}

/** @param {number} count */
export const whole = (count) => WHOLE.format(count);

/** @param {string} text @param {Record<string, string | number>} values */
const filled = (text, values) =>
  rewritten(text).replace(/\{(\w+)\}/g, (_field, name) => {
    const value = values[name];
    return typeof value === "number" ? whole(value) : value;
  });

/** Mark a message in a table. Whoever shows it calls `_`. @param {string} message */
export const N_ = (message) => message;

/** A whole sentence or label, with its `{name}` values filled in.
 * @param {string} message @param {Record<string, string | number>} [values] */
export function _(message, values = {}) {
  return filled(catalogues[wording.language].forms[message]?.[0] ?? message, values);
}

/** @param {string} one @param {string} many @param {number} count */
export function plural(one, many, count) {
  const { forms, formFor } = catalogues[wording.language];
  const form = forms[one]?.[formFor[count < 200 ? count : 100 + (count % 100)]];
  return filled(form ?? (count === 1 ? one : many), { count });
}

/** @param {number} count */
export const errorCount = (count) => plural("{count} error", "{count} errors", count);

/** "step 3". @param {Unit} unit @param {number} n */
export const numbered = (unit, n) =>
  ({
    step: _("step {n}", { n }),
    visit: _("visit {n}", { n }),
    epoch: _("epoch {n}", { n }),
    run: _("run {n}", { n }),
  })[unit];
