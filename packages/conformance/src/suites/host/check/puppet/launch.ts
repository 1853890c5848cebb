import { type Launch, validate } from "@turnwire/protocol";
import { parseObject } from "../../../../base/json.js";
import type { Hello } from "../../../../process/puppet/orders.js";

const FLAG = "--turnwire";
const NUMERIC = /_(turns|ms|bytes|lines)$|^epoch$/;

/** What a host told a puppet at launch, through `TURNWIRE_LAUNCH` or flags. Invalid fields are left out. */
export function readLaunch({ args, launch: variable }: Hello): { launch: Launch; task?: string; error?: string } {
  const given = variable === undefined ? {} : parseObject(variable.trim());
  let error = given === undefined ? "TURNWIRE_LAUNCH is not a JSON object" : undefined;
  // A host that sets the variable and leaves the counters out has said that they are 0.
  const counters = variable === undefined ? {} : { lifetime_turns: 0, current_run_turns: 0 };
  const fields = new Map<string, unknown>(Object.entries({ ...counters, ...given }));
  for (const [index, argument] of args.entries()) {
    const [, name, value = ""] = (args[index - 1] === FLAG && /^(\w+)=(.*)$/s.exec(argument)) || [];
    if (name !== undefined) fields.set(name, NUMERIC.test(name) ? Number(value) : value);
    if (name === "inbox") fields.set("transport", "inbox");
  }
  const task = fields.get("task");
  fields.delete("task");
  for (const [name, value] of fields) {
    const checked = validate("launch", { [name]: value });
    if (checked.ok) continue;
    error ??= checked.message;
    fields.delete(name);
  }
  return { launch: Object.fromEntries(fields), task: (typeof task === "string" && task) || undefined, error };
}
