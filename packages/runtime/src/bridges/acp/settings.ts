import type { ClientContext, LoadSessionResponse, SessionConfigOption } from "@agentclientprotocol/sdk";
import { quote } from "../../base/errors.js";
import { TurnFailure } from "../../worker/turn-failure.js";
import type { AcpOptions } from "./options.js";

/** Sets the mode and the config options. A mode may be what keeps an agent from writing, so none is ever skipped. */
export async function applySettings(
  agent: ClientContext,
  sessionId: string,
  offer: LoadSessionResponse,
  { mode, set = {} }: AcpOptions,
): Promise<void> {
  let options = offer.configOptions ?? [];
  const setOption = async (flag: string, option: SessionConfigOption, text: string): Promise<void> => {
    const { id: value } = choose(flag, text, valuesOf(option));
    const setting = option.type === "boolean" ? { type: option.type, value: value === "true" } : { value };
    const answer = await agent.request("session/set_config_option", { sessionId, configId: option.id, ...setting });
    // One option may decide what the others offer.
    options = answer?.configOptions ?? options;
  };
  if (mode !== undefined) {
    const option = options.find(({ category }) => category === "mode");
    if (option === undefined) {
      const { id: modeId } = choose("--mode", mode, offer.modes?.availableModes ?? []);
      await agent.request("session/set_mode", { sessionId, modeId });
    } else {
      await setOption("--mode", option, mode);
    }
  }
  for (const [id, value] of Object.entries(set)) await setOption(`--set ${id}`, choose("--set", id, options), value);
}

/** Returns the choice with this id, or throws a failure that lists what the agent offers. */
export function choose<Choice extends { id: string }>(flag: string, id: string, offered: readonly Choice[]): Choice {
  const choice = offered.find((each) => each.id === id);
  if (choice !== undefined) return choice;
  const ids = offered.map((each) => each.id).join(", ") || "nothing";
  throw new TurnFailure("start_failed", `The agent has no ${quote(id)} for ${flag}. It offers: ${ids}.`);
}

function valuesOf(option: SessionConfigOption): { id: string }[] {
  if (option.type === "boolean") return [{ id: "true" }, { id: "false" }];
  return option.options
    .flatMap((each) => ("group" in each ? each.options : [each]))
    .map(({ value }) => ({ id: value }));
}
