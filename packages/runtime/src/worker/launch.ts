// Reads the settings that a host passes to a worker when it launches it.
import { LAUNCH_DEFAULTS, type Launch, validate } from "@turnwire/protocol";

/** Launch settings with their defaults filled in. */
export type Settings = Launch & Required<Pick<Launch, keyof typeof LAUNCH_DEFAULTS | "agent_id">>;

/** Reads the text of `TURNWIRE_LAUNCH`. Throws an error that names the field at fault. */
export function parseLaunch(text: string | undefined): Settings {
  let value: unknown;
  try {
    value = JSON.parse(text?.trim() || "{}");
  } catch {
    throw new Error("TURNWIRE_LAUNCH is not JSON. Set it to a JSON object, or unset it.");
  }
  const launch = validate("launch", value);
  if (!launch.ok) throw new Error(`TURNWIRE_LAUNCH: ${launch.message}.`);
  if (launch.value.transport === "inbox" && !launch.value.inbox) {
    throw new Error("TURNWIRE_LAUNCH: the inbox transport needs inbox, the path to listen on.");
  }
  return { ...LAUNCH_DEFAULTS, agent_id: "agent", ...launch.value };
}

/** Node fires a timer at once if its delay doesn't fit in 32 bits. */
export function timerDelay(ms: number): number {
  return Math.min(ms, 2 ** 31 - 1);
}
