// Damage to good input: to its values, which gets past a parser to what uses it, and to its bytes, which doesn't.
import type { Dice } from "./dice.js";

const TEXTS = [
  "",
  " ",
  "\n",
  "\r",
  "\t",
  "\0",
  "\u001b[2J",
  "\u2028",
  "\ufeff",
  "\ud800",
  "é😀",
  "<&]]>",
  "\\",
  '"',
  "*",
];
const NAMES = ["__proto__", "constructor", "toString", "length", "1e999ms", "0s", "9999-99-99T99:99:99Z", "turnwire:"];
const ODD_VALUES: unknown[] = [
  null,
  true,
  false,
  0,
  -1,
  1,
  2,
  1.5,
  2 ** 31,
  2 ** 53,
  1e308,
  [],
  {},
  [null],
  { toString: 1 },
];
/** JSON that no JavaScript value is written as. Each stands in a string until the text is made. */
const RAW = ["1e999", "-1e999", "-0", ...[20, 250, 20_000].map((depth) => "[".repeat(depth) + "]".repeat(depth))];
const TOKENS = [
  ...'{}[]",:\\\n\r \0\u001a\ufeff'.split("").concat("\r\n", "//", "/*", "*/", "\\u", "\\ud800", "e9", "null"),
].map((text) => Buffer.from(text));
const BROKEN_UTF8 = ["ff", "fffe", "feff", "c080", "eda080", "f09f98", "efbb"].map((hex) => Buffer.from(hex, "hex"));
/** Long enough for a quadratic step to show as a hang. */
const LONG_UNITS = 200_000;

type Holder = Record<string, unknown>;

/** Every field and element of a value, at any depth. */
function placesIn(value: unknown): [Holder, string][] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]): [Holder, string][] => [
    [value as Holder, key],
    ...placesIn(inner),
  ]);
}

/** Changes JSON values, with parts of the samples that it was made with. */
export class Mutator {
  readonly #parts: [string, unknown][];
  readonly #byKey = new Map<string, unknown[]>();

  constructor(samples: unknown) {
    this.#parts = placesIn(samples).map(([holder, key]) => [key, holder[key]]);
    for (const [key, value] of this.#parts) this.#byKey.set(key, [...(this.#byKey.get(key) ?? []), value]);
  }

  /** A copy with a few changes. */
  change<Value>(dice: Dice, value: Value): Value {
    const root = { value: structuredClone(value) };
    for (let left = 1 + dice.below(3); left > 0; left--) {
      const places = placesIn(root.value);
      const [holder, key] = places.length === 0 || dice.oneIn(100) ? [root, "value"] : dice.pick(places);
      this.#changeAt(dice, holder, key);
    }
    return root.value ?? value;
  }

  #changeAt(dice: Dice, holder: Holder, key: string): void {
    // Plain assignment would take __proto__ for the prototype.
    const set = (name: string, value: unknown): unknown =>
      Object.defineProperty(holder, name, { value: structuredClone(value), enumerable: true, configurable: true });
    const old = holder[key];
    const choice = dice.below(10);
    if (choice < 3) set(key, dice.pick(this.#byKey.get(key) ?? ODD_VALUES));
    else if (choice < 5) set(key, dice.oneIn(8) ? `\u0001${dice.below(RAW.length)}` : dice.pick(ODD_VALUES));
    else if (choice < 7) set(key, oddText(dice, typeof old === "string" ? old : ""));
    else if (Array.isArray(holder))
      holder.splice(Number(key), 1, ...(dice.oneIn(2) ? [] : [old, structuredClone(old)]));
    else if (choice === 7) delete holder[key];
    else if (choice === 8) set(...dice.pick(this.#parts));
    else set(dice.pick([...NAMES, ...TEXTS]), old);
  }
}

function oddText(dice: Dice, old: string): string {
  if (dice.oneIn(3)) return dice.pick(NAMES);
  const at = dice.below(old.length + 1);
  const piece = dice.pick(TEXTS);
  return old.slice(0, at) + (dice.oneIn(20) ? `${piece.repeat(LONG_UNITS)}x` : piece) + old.slice(at);
}

export function jsonOf(value: unknown, indent = 0): string {
  return JSON.stringify(value, null, indent).replace(/(?<!\\)"\\u0001(\d)"/g, (all, index) => RAW[index] ?? all);
}

/** The text's bytes, which one time in `odds` are damaged. */
export function bytesOf(dice: Dice, text: string, odds = 3): Buffer {
  let bytes = Buffer.from(text);
  for (let left = dice.oneIn(odds) ? 1 + dice.below(4) : 0; left > 0; left--) {
    const at = dice.below(dice.oneIn(10) ? 2 : bytes.length + 1);
    const token = dice.pick(TOKENS);
    const put = dice.pick([
      () => token,
      () => token,
      () => dice.pick(BROKEN_UTF8),
      () => Buffer.of(dice.below(256)),
      () => Buffer.alloc(0),
      () => bytes.subarray(dice.below(bytes.length)).subarray(0, dice.below(200)),
      () => Buffer.alloc(dice.oneIn(20) ? LONG_UNITS : dice.below(600), token),
    ])();
    const dropped = dice.pick([0, 0, 0, 1, 1, dice.below(50), bytes.length]);
    bytes = Buffer.concat([bytes.subarray(0, at), put, bytes.subarray(at + dropped)]);
  }
  return bytes;
}

/** The same text as another editor or shell would save it. */
export function savedOtherwise(dice: Dice, text: string): Buffer {
  const saved = `\ufeff${dice.oneIn(2) ? text.replace(/\r?\n/g, "\r\n") : text}`;
  if (dice.oneIn(3)) return Buffer.from(saved);
  return dice.oneIn(2) ? Buffer.from(saved, "utf16le") : Buffer.from(saved, "utf16le").swap16();
}
