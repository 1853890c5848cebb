const switches = new Set(process.argv.slice(2));

export const has = (name) => switches.has(name);
export const can = (capability) => has(capability) || has("capable");
export const lists = (capability) => has(capability) || has("delegating");
export const launch = JSON.parse(process.env.TURNWIRE_LAUNCH);
