const switches = new Set(process.argv.slice(2));

export const has = (name) => switches.has(name);
export const can = (capability) => has(capability) || has("capable");
export const lists = (capability) => has(capability) || has("delegating");
const DEFAULTS = {
  agent_id: "mine",
  max_turns: 0,
  lifetime_turns: has("counts-from-one") ? 1 : 0,
  current_run_turns: 0,
  heartbeat_ms: 10_000,
  max_output_bytes: has("small-default-cap") ? 499_999 : 500_000,
  max_output_lines: has("large-default-cap") ? 5001 : 5000,
};

export const launch = { ...DEFAULTS, ...JSON.parse(process.env.TURNWIRE_LAUNCH ?? "{}") };
if (has("needs-max-turns") && !process.env.TURNWIRE_LAUNCH?.includes("max_turns")) throw new Error("no max_turns");
