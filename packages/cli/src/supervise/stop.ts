import { InputError } from "@turnwire/conformance/internal";
import type { StateFlags } from "../base/flags.js";
import { lenientSetupOf } from "../config/host-options.js";
import { json } from "../output/json.js";
import { counted, print, safeText } from "../output/text.js";
import { agentIn, hasStore, noSuchAgent, withHost } from "./host-access.js";

interface Flags extends StateFlags {
  session?: string;
  turn?: boolean;
}

export async function stop(id: string | undefined, flags: Flags): Promise<void> {
  const { session, turn, format } = flags;
  if ((id === undefined) === (session === undefined))
    throw new InputError("Give either an agent's id or --session ID.");
  const setup = lenientSetupOf(flags);
  if (!hasStore(setup))
    throw id === undefined ? new InputError(`There are no agents in ${setup.stateDir}.`) : noSuchAgent(id, setup);
  const agents = await withHost(setup, async ({ host }) => {
    if (id === undefined) return host.stopSession(session ?? "");
    const agent = await agentIn(host, id, setup);
    const { openTurns, waiting } = await agent.info();
    if (turn && openTurns === 0 && waiting === undefined) return [];
    await (turn ? agent.cancel() : agent.stop());
    return [id];
  });
  if (format === "json") await print(json({ [turn ? "canceled" : "stopped"]: agents }));
  else if (turn)
    await print(
      agents.length === 0 ? "It has no open turn.\n" : "Its first open turn is canceled, and so are its tasks.\n",
    );
  else await print(`Stopped ${id === undefined ? counted(agents.length, "agent") : safeText(id)}.\n`);
}
