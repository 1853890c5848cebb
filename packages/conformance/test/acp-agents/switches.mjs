const switches = new Set(process.argv.slice(2));

/** Whether the agent was started with this fault or trait. */
export const has = (name) => switches.has(name);
