const STAND_IN = new URL("vitest-on-mocha.ts", import.meta.url).href;

/**
 * Gives the tests our stand-in where they import Vitest.
 * @type {import("node:module").ResolveHook}
 */
export const resolve = (specifier, context, next) =>
  next(specifier === "vitest" && context.parentURL !== STAND_IN ? STAND_IN : specifier, context);
