// Numbers as people type them.

const FLOAT_DIGITS = 12; // past these, a float has only rounding error

/** @param {number} value */
export const tidied = (value) => Number(value.toPrecision(FLOAT_DIGITS));

/** Of a number, or of text such as "25%" or "1/4". @param {any} value */
export function numberOf(value) {
  const [, top, below] = /^(.*?)\s*(%|\/.*)?$/.exec(String(value)) ?? [];
  return Number(top) / (below === "%" ? 100 : Number(below?.slice(1) ?? 1));
}

/** For a box that has a % sign beside it. @param {any} value */
export const inPercent = (value) =>
  value == null || !Number.isFinite(numberOf(value)) ? value : tidied(100 * numberOf(value));

/**
 * A fraction, or a percentage in a box of plain numbers, stays text: a file can hold it exactly.
 * @type {(text: string, isPercent: boolean) => {value: any} | {refusal: string}}
 */
export function readNumber(text, isPercent) {
  const typed = text.normalize("NFKC").replace("−", "-");
  if (/^-?\d+\s*\/\s*0*[1-9]\d*$/.test(typed)) return { value: typed.replaceAll(" ", "") };
  const [, digits, sign] = /^(.*?)\s*(%?)$/.exec(typed) ?? [];
  if (/^-?[1-9]\d{0,2},\d{3}$/.test(digits)) {
    const [whole, decimal] = ["", "."].map((point) => Number(digits.replace(",", point)));
    return { refusal: `Is that ${whole} or ${decimal}? Type it with no comma.` };
  }
  const hasThousands = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(digits);
  const plain = hasThousands ? digits.replaceAll(",", "") : digits.replace(",", ".");
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i.test(plain)) {
    return { refusal: "Type a number, such as 12 or 0.5." };
  }
  if (isPercent) return { value: tidied(Number(plain) / 100) };
  return { value: sign ? `${Number(plain)}%` : Number(plain) };
}

/** To three digits, with `round` as Math.floor or Math.ceil. */
/** @type {(value: number, round: (value: number) => number) => number} */
export function rounded(value, round) {
  const unit = 10 ** (Math.floor(Math.log10(Math.abs(value) || 1)) - 2);
  return tidied(round(tidied(value / unit)) * unit);
}
