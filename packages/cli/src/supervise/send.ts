import { randomUUID } from "node:crypto";
import { InputError } from "@turnwire/conformance/internal";
import type { StateFlags } from "../base/flags.js";
import { type Setup, setupOf } from "../config/host-options.js";
import { json } from "../output/json.js";
import { print, printNotice, safeText } from "../output/text.js";
import { sendAndFollow } from "./follow-turn.js";
import { agentIn, connectIfRunning, type HostAccess, hasCode, hasStore, noSuchAgent, withHost } from "./host-access.js";
import { readPrompt } from "./input.js";
import { commandOf } from "./on-demand-host.js";
import { type PromptFlags, readPromptFiles } from "./prompt-files.js";

interface Flags extends StateFlags, PromptFlags {
  wait?: boolean;
  commandId?: string;
  sameRun?: boolean;
  steer?: boolean;
}

export async function send(id: string, argument: string, flags: Flags): Promise<void> {
  const setup = setupOf(flags);
  const { format, commandId = randomUUID() } = flags;
  if (!hasStore(setup)) throw noSuchAgent(id, setup);
  const prompt = await readPrompt(argument);
  const options = { commandId, newRun: !flags.sameRun, ...(await readPromptFiles(flags)) };
  const command = commandOf(setup, flags);
  if (flags.steer) {
    await steer(id, prompt, setup, flags);
  } else if (flags.wait) {
    await sendAndFollow({
      command,
      format,
      prompt,
      options,
      agent: (host) => agentIn(host, id, setup),
      interrupt: (agent, turn) => (turn ?? agent).cancel(),
    });
  } else {
    const store = async ({ host, own }: HostAccess): Promise<boolean> => {
      await (await agentIn(host, id, setup)).send(prompt, options);
      return !own;
    };
    const hostRunning = await withHost(setup, store, { ...command.introduction, autoApprove: setup.autoApprove });
    await print(format === "json" ? json({ agentId: id, commandId, hostRunning }) : `${safeText(commandId)}\n`);
    if (format === "text" && !hostRunning)
      printNotice("The prompt is stored, but no host is running. Start one: turnwire serve");
  }
}

async function steer(id: string, text: string, setup: Setup, { format }: Flags): Promise<void> {
  const host = await connectIfRunning(setup.stateDir);
  if (host === undefined) throw new InputError(`No host is running on ${setup.stateDir}, so no turn can be steered.`);
  try {
    await (await agentIn(host, id, setup)).steer(text);
    await print(format === "json" ? json({ agentId: id, steered: true }) : "The turn has taken it.\n");
  } catch (error) {
    if (!hasCode(error, "steer_rejected")) throw error;
    const { message } = error as Error;
    if (format === "json") await print(json({ agentId: id, steered: false, reason: message }));
    else printNotice(message);
    process.exitCode = 1;
  } finally {
    await host.close();
  }
}
