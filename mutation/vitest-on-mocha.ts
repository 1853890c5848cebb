// The part of Vitest that the in-process tests use, on Mocha's globals.
import { format } from "node:util";

export { expect, vi } from "vitest";

type Body = (...args: unknown[]) => unknown;
type Define = (name: string, body: Body) => void;
type Each = (rows: unknown[]) => Define;

const stryker = (globalThis as { __stryker__?: { activeMutant?: string | undefined } }).__stryker__ ?? {};
const loadedWithMutant = stryker.activeMutant !== undefined;
const titles = new Map<string, number>();
let cleanups: (() => unknown)[] = [];

async function run(body: Body): Promise<void> {
  try {
    await body();
  } finally {
    for (const cleanup of cleanups.reverse()) await cleanup();
    cleanups = [];
  }
}

/** One process tries many mutants. A test that fails without the mutant too is no kill: Stryker then starts another. */
async function runConfirmed(body: Body): Promise<void> {
  try {
    await run(body);
  } catch (error) {
    if (stryker.activeMutant === undefined || loadedWithMutant) throw error;
    stryker.activeMutant = undefined;
    await run(body).catch(() => process.exit(1));
    throw error;
  }
}

/** Stryker tells tests apart by their titles. */
function unique(name: string): string {
  const title = name.replace(/\s+/g, " ").slice(0, 120);
  const times = (titles.get(title) ?? 0) + 1;
  titles.set(title, times);
  return times === 1 ? title : `${title} (${times})`;
}

function withEach(define: Define): Define & { each: Each } {
  const each: Each = (rows) => (name, body) => {
    for (const row of rows) {
      const args = Array.isArray(row) ? row : [row];
      const filled = format(name, ...args.slice(0, name.match(/%[sdij]/g)?.length ?? 0));
      define(
        filled.replace(/\$(\w+)/g, (_, key) => String(Object(row)[key])),
        () => body(...args),
      );
    }
  };
  return Object.assign(define, { each });
}

export const describe = withEach((name, body) => void globalThis.describe(name, () => void body()));
export const test = withEach((name, body) => void globalThis.it(unique(name), () => runConfirmed(body)));
export const onTestFinished = (cleanup: () => unknown): void => void cleanups.push(cleanup);
