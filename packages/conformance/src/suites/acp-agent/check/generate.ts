import type { AcpAgentScenario, AcpAgentStep, AcpPromptStep, ModelAct } from "@turnwire/protocol/files";
import fc from "fast-check";
import { sampleInTurn, sometimes, weighted } from "../../../engine/arbitraries.js";

type Steps = fc.Arbitrary<AcpAgentStep[]>;

const session = sometimes(3, fc.constant(1));

function prompt(acts: ModelAct[], fields: { [Key in keyof AcpPromptStep]?: fc.Arbitrary<unknown> } = {}) {
  return fc.record({
    do: fc.constant("prompt"),
    session,
    model: fc.constantFrom(...acts),
    permission: sometimes(3, fc.constantFrom("reject", "dismiss", "never")),
    content: sometimes(6, fc.constantFrom("resource_link", "resource", "image")),
    split: sometimes(10, fc.constant(true)),
    ...fields,
  }) as fc.Arbitrary<AcpPromptStep>;
}

function simple(...names: Exclude<AcpAgentStep["do"], "prompt">[]): Steps {
  return fc.record({ do: fc.constantFrom(...names), session }).map((step) => [step as AcpAgentStep]);
}

const alone = (step: fc.Arbitrary<AcpAgentStep>): Steps => step.map((one) => [one]);
const ending = alone(prompt(["answer", "answer", "command", "token-limit", "refuse", "fail"]));
const lasting = alone(prompt(["hold", "stream", "long-command"]));
const sameWrite = alone(prompt(["hold", "stream", "answer"], { cancel: fc.constant(true) }));
/** A cancel or a close that comes at a random moment of a turn. */
const race: Steps = fc
  .tuple(
    prompt(["hold", "stream", "answer", "command", "long-command"], {
      race_ms: fc.constantFrom(0, 1, 3, 10, 30, 100, 300),
    }),
    fc.constantFrom("cancel", "cancel", "cancel", "close"),
  )
  .map(([step, name]) => [step, { do: name, session: step.session } as AcpAgentStep]);
const cancel = simple("cancel");
const noise = simple("garbage", "unknown-request", "unknown-notification", "unknown-session");
const stored = simple("close", "load", "resume", "list", "delete", "configure");

function sequence(...choices: [number, Steps][]): Steps {
  return fc.array(weighted(...choices), { minLength: 2, maxLength: 5 }).map((parts) => parts.flat());
}

const CANCELS = sequence([4, race], [1, sameWrite], [2, lasting], [2, cancel], [2, ending]);
const SESSIONS = fc
  .tuple(alone(prompt(["answer"])), sequence([4, stored], [3, ending], [1, lasting], [1, race]))
  .map((parts) => parts.flat());
const MIXED = sequence([3, ending], [2, lasting], [2, cancel], [2, noise], [1, stored], [1, race]);
/** Each of these costs a start of the agent, so there are few of them. */
const STOPS = fc
  .tuple(sequence([2, lasting], [2, ending], [1, race]), simple("hang-up", "sigterm", "sigkill"))
  .map(([steps, stop]): AcpAgentStep[] => [
    ...steps,
    ...stop,
    ...(stop[0]?.do === "sigkill" ? [{ do: "load" } as const] : []),
  ]);

/** The same seed gives the same sequences. The versions take turns. */
export function* generateScenarios(
  seed: number,
  runs: number,
  versions: readonly number[],
): Generator<AcpAgentScenario> {
  const themes = [CANCELS, MIXED, SESSIONS, CANCELS, MIXED, CANCELS, SESSIONS, CANCELS, STOPS];
  let made = 0;
  for (const steps of sampleInTurn(themes, seed, runs)) yield { version: versions[made++ % versions.length], steps };
}
