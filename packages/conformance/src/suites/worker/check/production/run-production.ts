import { decode, LAUNCH_DEFAULTS, type Launch } from "@turnwire/protocol";
import type { Scenario } from "@turnwire/protocol/files";
import { type Fields, fieldsOf } from "../../../../base/json.js";
import { Recorder } from "../../../../engine/recorder.js";
import { ShortWaits } from "../../../../engine/short-waits.js";
import { startLoopbackModel } from "../../../../model/server.js";
import { cleanUpOnExit } from "../../../../process/cleanup.js";
import { FairClock } from "../../../../process/fair-clock.js";
import { Scratch } from "../../../../process/scratch.js";
import { mask } from "../../../wire/mask.js";
import { envelopeOf } from "../../../wire/messages.js";
import { WORKER_JUDGING } from "../../judge/worker-judge.js";
import { CANCEL, LONG_ORPHAN_MS, shutdown } from "../../rules/steps.js";
import { openRequests } from "../../tracking/track-request.js";
import { Composer } from "../composer.js";
import type { Context } from "../context.js";
import { LiveWorker } from "../live-worker.js";
import { Performer, QUIET_HEARTBEAT_MS } from "../perform.js";
import { AGENT_ID, FLAG_MAX_TURNS, type Outcome } from "../run-scenario.js";
import { usesPlaceholder } from "../target.js";
import { type Start, Witness } from "./witness.js";

/** A turn that goes on asking past this many refusals is left to run out of time. */
const MAX_REFUSALS = 64;

/** One ordinary turn that the worker admitted. */
export interface OrdinaryTurn {
  /** The payload of its result, if it had one. */
  result: Fields | undefined;
  /** The kit meant it to end early, by a cancel or by a budget. */
  meantToStop: boolean;
  /** The kit canceled it, because it took too long. */
  timedOut: boolean;
}

/** What the ordinary prompts showed, beside their findings. */
export interface ProductionOutcome extends Outcome {
  readonly turns: readonly OrdinaryTurn[];
  readonly witness: Pick<Witness, "requests" | "offered" | "toolResult">;
  readonly unserved: readonly string[];
}

/** Runs ordinary prompts on one worker that is not in test mode. It has a model of its own, which sees no other worker. */
export async function runProduction(shared: Context, scenario: Scenario): Promise<ProductionOutcome> {
  let recording = true;
  const witness = new Witness((record) => recording && worker.recordOs(record));
  const model = await startLoopbackModel({ onRequest: witness.onRequest });
  const results: Fields[] = [];
  const context: Context = {
    ...shared,
    target: { ...shared.target, modelUrl: model.url, testMode: false },
    scripts: "none",
    shortWaits: new ShortWaits(),
    onRecord(record) {
      const message = record.from === "worker" ? envelopeOf(decode({ text: record.line })) : undefined;
      if (message?.type === "turn.result") results.push(fieldsOf(message.payload));
    },
  };
  const clock = new FairClock();
  const recorder = new Recorder(WORKER_JUDGING, { timeout_ms: context.timeoutMs, scripts: "none" }, context.redact);
  const worker: LiveWorker = new LiveWorker(context, clock, recorder);
  const scratch = new Scratch();
  const cleanUp = cleanUpOnExit(() => {
    worker.dispose();
    scratch.remove();
  });
  const turns: OrdinaryTurn[] = [];
  let stderr: string;
  try {
    const launch = launchOf(context, scratch);
    if (await worker.launch(launch)) {
      worker.recordOs({ event: "production" });
      const performer = new Performer(context, worker, new Composer(AGENT_ID, "none"), clock, launch);
      const conversation = { worker, performer, witness, results, turns };
      for (const step of scenario.steps) {
        // Only the model can show whether a policy is kept.
        if (step.do !== "start" || (step.policy !== undefined && witness.requests === 0)) continue;
        if (!(await takeTurn(conversation, step))) break;
      }
      await performer.perform(shutdown());
    }
    recording = false;
    stderr = await worker.reap();
  } finally {
    recording = false;
    cleanUp();
    await model.close();
  }
  return {
    scenario: context.redact ? withoutUsersText(scenario) : scenario,
    findings: recorder.finish(),
    lines: recorder.lines,
    stderr: context.redact ? "" : stderr,
    waitRanOut: worker.waitRanOut,
    waitCutShort: worker.waitCutShort,
    turns,
    witness,
    unserved: model.unserved,
  };
}

function launchOf({ target }: Context, scratch: Scratch): Launch {
  return {
    ...LAUNCH_DEFAULTS,
    ...(usesPlaceholder(target, "max_turns") && { max_turns: FLAG_MAX_TURNS }),
    heartbeat_ms: QUIET_HEARTBEAT_MS,
    agent_id: AGENT_ID,
    transport: target.transport,
    state_dir: scratch.stateDir,
    epoch: 1,
    inbox: target.transport === "inbox" ? scratch.inbox(1) : undefined,
  };
}

interface Conversation {
  readonly worker: LiveWorker;
  readonly performer: Performer;
  readonly witness: Witness;
  readonly results: Fields[];
  readonly turns: OrdinaryTurn[];
}

/** Sends one prompt, and sees its turn to the end. Resolves to whether the worker can take another. */
async function takeTurn(conversation: Conversation, step: Start): Promise<boolean> {
  const { worker, performer, witness, results, turns } = conversation;
  const { state } = worker;
  const turnsBefore = state.turnCount;
  const isOver = (): boolean => results.length > 0;
  results.length = 0;
  witness.watch(step, isOver);
  await performer.perform({ ...step, wait: "nothing" });
  await worker.waitForObligations(({ limitMs }) => limitMs < LONG_ORPHAN_MS);

  const toCancel = step.script.some((one) => "hold" in one);
  // A turn is canceled while the model holds its request. With no model behind it, it is canceled at once.
  const isReady = (): boolean =>
    state.running === undefined || (toCancel && (witness.held > 0 || witness.requests === 0));
  const timedOut = !(await waitRefusingRequests(conversation, isReady)) && worker.active;
  if (state.running === undefined) await performer.settle();
  else await performer.perform(CANCEL);
  if (state.turnCount > turnsBefore)
    turns.push({ result: results[0], meantToStop: toCancel || step.policy?.token_budget !== undefined, timedOut });

  if (witness.requests > 0) {
    // A model call that comes after the result must not be taken for one of the next turn.
    await performer.perform({ do: "pause" });
    await worker.waitFor("model", () => witness.answering === 0, state.timeoutMs, false);
  }
  // A wait that ran out has its finding, and the next turn still gets all its time.
  worker.waitRanOut = false;
  // After a turn that took too long, each further prompt might cost the same wait.
  return worker.active && state.running === undefined && state.pending.length === 0 && !timedOut;
}

/** The requests of an ordinary turn are the agent's own, and not for the kit to grant. */
async function waitRefusingRequests({ worker, performer }: Conversation, done: () => boolean): Promise<boolean> {
  const { state } = worker;
  for (let refused = 0; ; refused++) {
    const asks = (): boolean => refused < MAX_REFUSALS && openRequests(state).some(({ id }) => id);
    const woke = await worker.waitFor("turn", () => done() || asks(), state.graceMs, false);
    if (!woke || done()) return woke;
    await performer.perform({ do: "reply", refuse: true, wait: "nothing" });
  }
}

function withoutUsersText(scenario: Scenario): Scenario {
  const steps = scenario.steps.map((step) =>
    step.do === "start" && step.from_user ? { ...step, prompt: mask(step.prompt ?? "") } : step,
  );
  return { ...scenario, steps };
}
