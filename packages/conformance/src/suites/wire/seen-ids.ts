/** Each slot holds two words of hash, a fingerprint and a line number. */
const WORDS = 4;
/** Two tables of this size take 8 MB, and remember at least the last 131,072 ids. */
const MAX_SLOTS = 1 << 18;

/** Remembers where recent ids were first seen, in bounded memory however long the transcript is. */
export class SeenIds {
  #current = new Uint32Array(64 * WORDS);
  #previous: Uint32Array<ArrayBuffer> | undefined;
  #count = 0;

  /** `scope` keeps apart the ids of different processes and of different kinds. */
  find(scope: number, id: string): { lineNumber: number; fingerprint: number } | undefined {
    const high = hashText(id, scope, 0x9e3779b1) | 1;
    const low = hashText(id, ~scope, 0x85ebca6b);
    for (const table of [this.#current, this.#previous]) {
      if (table === undefined) break;
      const at = slotOf(table, high, low);
      if (table[at] !== 0) return { fingerprint: (table[at + 2] ?? 0) | 0, lineNumber: table[at + 3] ?? 0 };
    }
    return undefined;
  }

  add(scope: number, id: string, lineNumber: number, fingerprint = 0): void {
    if (++this.#count * 2 * WORDS > this.#current.length) this.#makeRoom();
    const high = hashText(id, scope, 0x9e3779b1) | 1;
    const low = hashText(id, ~scope, 0x85ebca6b);
    const table = this.#current;
    const at = slotOf(table, high, low);
    table[at] = high;
    table[at + 1] = low;
    table[at + 2] = fingerprint;
    table[at + 3] = lineNumber;
  }

  #makeRoom(): void {
    const full = this.#current;
    if (full.length === MAX_SLOTS * WORDS) {
      this.#current = this.#previous?.fill(0) ?? new Uint32Array(full.length);
      this.#previous = full;
      this.#count = 1;
      return;
    }
    this.#current = new Uint32Array(full.length * 2);
    for (let at = 0; at < full.length; at += WORDS) {
      const high = full[at] ?? 0;
      if (high !== 0) this.#current.set(full.subarray(at, at + WORDS), slotOf(this.#current, high, full[at + 1] ?? 0));
    }
  }
}

/** A hash of what makes a message the same message when it is sent again. */
export function contentOf({ type, turn_id: turnId, payload }: Readonly<Record<string, unknown>>): number {
  // The three are hashed one by one, because walking an array by its keys is slow, and this runs for every event.
  return (Math.imul(Math.imul(fingerprintOf(type), 31) + fingerprintOf(turnId), 31) + fingerprintOf(payload)) | 0;
}

/** A hash of a JSON value that doesn't depend on the order of its keys. */
export function fingerprintOf(value: unknown): number {
  if (typeof value !== "object" || value === null) {
    return typeof value === "string" ? hashText(value, 1, 0x9e3779b1) : hashText(String(value), 2, 0x9e3779b1);
  }
  let sum = 0;
  for (const key in value) sum = (sum + hashText(key, fingerprintOf(value[key as keyof object]), 0x85ebca6b)) | 0;
  return sum;
}

function slotOf(table: Uint32Array, high: number, low: number): number {
  const mask = table.length - 1;
  let at = (low * WORDS) & mask;
  while (table[at] !== 0 && (table[at] !== high >>> 0 || table[at + 1] !== low >>> 0)) at = (at + WORDS) & mask;
  return at;
}

function hashText(text: string, seed: number, multiplier: number): number {
  let hash = Math.imul(seed ^ 0x27d4eb2f, multiplier);
  hash ^= hash >>> 15;
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), multiplier);
    hash ^= hash >>> 15;
  }
  return hash;
}
