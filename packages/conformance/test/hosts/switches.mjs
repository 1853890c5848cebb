const switches = new Set(process.argv.slice(2));

/** Whether the test host was started with this fault or oddity. */
export const has = (name) => switches.has(name);
