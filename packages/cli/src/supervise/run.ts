import { randomBytes, randomUUID } from "node:crypto";
import { InputError } from "@turnwire/conformance/internal";
import type { CommandDefinition } from "@turnwire/runtime";
import type { Caller } from "@turnwire/runtime/internal";
import type { LaunchFlags, StateFlags } from "../base/flags.js";
import { type Setup, setupOf } from "../config/host-options.js";
import { agentLimits } from "../config/schema.js";
import { printNotice } from "../output/text.js";
import { sendAndFollow } from "./follow-turn.js";
import { limitsOf, readPrompt } from "./input.js";
import { commandOf } from "./on-demand-host.js";
import { type PromptFlags, readPromptFiles } from "./prompt-files.js";

interface Flags extends StateFlags, LaunchFlags, PromptFlags {
  id?: string;
  session?: string;
  passEnv?: string[];
  plainEnv?: string[];
  deadline?: number;
  limit?: Record<string, string>;
  transcripts?: string;
  autoApprove?: boolean;
}

type AgentFlags = NonNullable<Caller["flags"]>;

const LIKE_A_SECRET = /(^|_)(KEY|TOKEN|SECRET|PASSWORD)$/i;
const USAGE = 'Write: turnwire run "PROMPT" -- COMMAND, or turnwire run AGENT "PROMPT" for an agent of the config.';

/** `words` are those before `--`, and `command` those after it. */
export async function run(words: string[], command: string[] | undefined, flags: Flags): Promise<void> {
  const setup = setupOf(flags);
  const argument = words.at(-1);
  if (argument === undefined || command?.length === 0)
    throw new InputError(`A prompt and a worker are needed. ${USAGE}`);
  if (words.length > (command === undefined ? 2 : 1)) throw new InputError(`Put the prompt in quotes. ${USAGE}`);
  const name = command === undefined ? nameOf(words, setup) : undefined;
  const agentFlags = agentFlagsOf(flags);
  const caller = commandOf(setup, flags, agentFlags);
  const id = flags.id ?? `${name?.slice(0, 100) ?? "run"}-${randomBytes(4).toString("hex")}`;
  const { session, env, cwd } = flags;
  for (const variable of Object.keys(env ?? {}).filter((each) => LIKE_A_SECRET.test(each))) {
    printNotice(
      `--env stores ${variable} in the state directory. For a secret, export it and use --pass-env ${variable}.`,
    );
  }
  for (const variable of [...(flags.passEnv ?? []), ...(flags.plainEnv ?? [])]) {
    if (process.env[variable] !== undefined) continue;
    caller.introduction.env[variable] = null;
    printNotice(`${variable} is not set, so the worker won't have it.`);
  }
  let asked = false;
  await sendAndFollow({
    command: caller,
    format: flags.format,
    prompt: await readPrompt(argument),
    options: { commandId: randomUUID(), ...(await readPromptFiles(flags)) },
    isNew: true,
    autoApprove: flags.autoApprove,
    async agent(host, signal) {
      // The last host may have stored the spawn and closed before it answered.
      const stored = asked ? await host.get(id) : undefined;
      asked = true;
      const definition = name ?? definitionOf(command ?? [], agentFlags, setup);
      return stored ?? host.spawn(definition, { id, session, env, cwd, signal });
    },
    interrupt: (agent) => agent.stop(),
  });
}

/** A name that the config doesn't have may still be one of a running host's. */
function nameOf(words: string[], { agents }: Setup): string {
  const names = Object.keys(agents);
  const [first = ""] = words;
  if (words.length === 2) return first;
  if (names.includes(first)) throw new InputError(`${JSON.stringify(first)} is an agent, and a prompt must follow it.`);
  if (names.length === 1) return names[0] ?? "";
  throw new InputError(names.length === 0 ? `Which worker? ${USAGE}` : `Name one of the agents: ${names.join(", ")}.`);
}

function agentFlagsOf({ limit, deadline, transport, passEnv, plainEnv }: Flags): AgentFlags {
  const limits = { ...limitsOf(agentLimits, limit), ...(deadline && { runMs: deadline }) };
  return { limits, transport, passEnv, plainEnv };
}

/** A command is stored with the config's limits, so that it keeps them under any host. */
function definitionOf(command: string[], flags: AgentFlags, setup: Setup): CommandDefinition {
  const inherited = Object.entries(setup.limits ?? {}).filter(([key]) => key in agentLimits.shape);
  return { command, ...flags, limits: { ...Object.fromEntries(inherited), ...flags.limits } };
}
