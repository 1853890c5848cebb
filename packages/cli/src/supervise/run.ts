import { randomBytes, randomUUID } from "node:crypto";
import { InputError } from "@turnwire/conformance/internal";
import type { AgentDefinition, CommandDefinition } from "@turnwire/runtime";
import { type Setup, setupOf } from "../config/host-options.js";
import { agentLimits } from "../config/schema.js";
import type { LaunchFlags, StateFlags } from "../flags.js";
import { remark } from "../output/text.js";
import { attend } from "./attend.js";
import { limitsOf, readPrompt } from "./input.js";

interface Flags extends StateFlags, LaunchFlags {
  id?: string;
  session?: string;
  passEnv?: string[];
  deadline?: number;
  limit?: Record<string, string>;
  transcripts?: string;
  autoApprove?: boolean;
}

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
  const definition = withFlags(command === undefined ? setup.agents[name ?? ""] : { command }, setup, flags);
  if (name !== undefined && definition !== undefined) setup.agents[name] = definition;

  const id = flags.id ?? `${name?.slice(0, 100) ?? "run"}-${randomBytes(4).toString("hex")}`;
  const { session, env, cwd } = flags;
  for (const variable of Object.keys(env ?? {}).filter((each) => LIKE_A_SECRET.test(each))) {
    remark(`--env stores ${variable} in the state directory. For a secret, export it and use --pass-env ${variable}.`);
  }
  let asked = false;
  await attend({
    setup,
    format: flags.format,
    prompt: await readPrompt(argument),
    options: { commandId: randomUUID() },
    isNew: true,
    autoApprove: flags.autoApprove,
    async agent({ host, own }, signal) {
      if (
        !own &&
        (flags.transcripts ?? (name && (flags.limit ?? flags.deadline ?? flags.passEnv ?? flags.transport)))
      ) {
        const these = "--transcripts, and for a named agent --limit, --deadline, --pass-env and --transport,";
        throw new InputError(`A host is running on ${setup.stateDir}, so ${these} are its to set. Leave them out.`);
      }
      for (const variable of asked ? [] : (definition?.passEnv ?? [])) {
        if (!own)
          remark(
            `A host is running on ${setup.stateDir}, so the worker gets that process's ${variable}. For this one's, use another --state-dir.`,
          );
        else if (flags.passEnv?.includes(variable) && process.env[variable] === undefined)
          remark(`${variable} is not set, so the worker won't have it.`);
      }
      // The last host may have stored the spawn and closed before it answered.
      const stored = asked ? await host.get(id) : undefined;
      asked = true;
      return stored ?? host.spawn(name ?? (definition as CommandDefinition), { id, session, env, cwd, signal });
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

/** A command is stored with its limits, so that it keeps them under any host. */
function withFlags(given: AgentDefinition | undefined, setup: Setup, flags: Flags): AgentDefinition | undefined {
  const limits = { ...limitsOf(agentLimits, flags.limit), ...(flags.deadline && { runMs: flags.deadline }) };
  if (given === undefined) return undefined;
  const inherited = Object.entries(setup.limits ?? {}).filter(([key]) => key in agentLimits.shape);
  return {
    ...given,
    ...(flags.transport && { transport: flags.transport }),
    passEnv: [...(given.passEnv ?? []), ...(flags.passEnv ?? [])],
    limits: { ...Object.fromEntries(inherited), ...given.limits, ...limits },
  };
}
