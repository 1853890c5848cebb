// A stray is a line that a puppet writes beside its real ones, and that must not mislead the host. This file crosses
// every event type with every flaw and every phase, and packs the result into a few scenarios.
import type { Act, HostScenario, HostStep, HostTimeouts, Phase, Stray, StrayFlaw } from "@turnwire/protocol/files";
import type { Fields } from "../../../base/json.js";
import { EVENT_EXAMPLES, type EventExample, STRAY_TEXT } from "./event-examples.js";
import { HOLD, PAUSE, RELEASE, SEND, STOP, send, spawn } from "./steps.js";

/** Two kinds of made-up id. A puppet makes one that sorts after the real id, and one that sorts before it. */
const MADE_UP = ["unknown", "other"] as const;
const PHASES: readonly Phase[] = ["starting", "offered", "running", "ended", "idle", "leaving"];

/** The phase in which each type of event is expected. For a type that is not listed, it is `running`. */
const PROPER_PHASE: Record<string, Phase> = {
  "agent.ready": "starting",
  "turn.started": "offered",
  "turn.duplicate": "offered",
  error: "offered",
  "turn.failed": "ended",
  "agent.idle": "ended",
  "agent.exited": "leaving",
};
/** Each of these events ends its phase, so a host acts only on the first that it can read. */
const PHASE_ENDS = ["agent.ready", "turn.started", "turn.result", "agent.idle", "agent.exited"];
/** These events are about the worker as a whole, so they have no turn id that could be foreign. */
const WORKER_WIDE = ["agent.ready", "agent.exited"];
/** A line may nest 256 objects and arrays, and its envelope is the first. */
const TOO_DEEP: unknown = JSON.parse(`${"[".repeat(256)}${"]".repeat(256)}`);

/** The flaws that any event can have. */
export type EventFlaw = Exclude<StrayFlaw, "refusable">;
type Whose = "own" | "earlier" | "unknown" | "other";
type Draft = Pick<Stray, "line" | "damage">;

function properPhaseOf({ type, payload }: EventExample): Phase {
  return payload.nested_turn === true ? "running" : (PROPER_PHASE[type] ?? "running");
}

function endsPhase({ type, payload }: EventExample): boolean {
  return PHASE_ENDS.includes(type) && payload.nested_turn !== true;
}

function draft({ type, payload }: EventExample, whose: Whose, envelope: Fields = {}): Draft {
  const sender = { message_id: "{message_id}", agent_id: "{agent_id}", timestamp: "{timestamp}" };
  const turn = WORKER_WIDE.includes(type) ? undefined : "{turn_id}";
  const line = JSON.stringify({ version: 1, type, ...sender, turn_id: turn, payload, ...envelope });
  return { line: whose === "own" ? line : line.replaceAll(/\{(turn_id|command_id)\}/g, `{${whose}_$1}`) };
}

/** The line of an event of the puppet's latest turn. */
export function ownEvent(type: string, payload: object): string {
  return draft({ type, payload: { ...payload }, required: [] }, "own").line;
}

/** The example with wrong counters, which show in the next launch if the host believes them. */
function withWrongCounters(example: EventExample): EventExample {
  if (!("lifetime_turns" in example.payload)) return example;
  return { ...example, payload: { ...example.payload, lifetime_turns: 9000, current_run_turns: 9000 } };
}

function changed(example: EventExample, field: string, value: unknown): EventExample {
  return { ...example, payload: { ...example.payload, [field]: value } };
}

/** The example with each field in turn of another type, null or missing, and with payloads that are no objects. */
function wrongShapes(example: EventExample, whose: Whose, thorough: boolean): Draft[] {
  // Without its ids, an event that is out of place could be taken for one of the running turn.
  const keepsIds = whose !== "own";
  const fields = Object.entries(example.payload).flatMap(([field, value]) => {
    if (keepsIds && /^(turn_id|command_id)$/.test(field)) return [];
    const container = Array.isArray(value) ? { [STRAY_TEXT]: 1 } : [STRAY_TEXT];
    const scalar = typeof value === "string" && !field.endsWith("_turns") ? 7 : STRAY_TEXT;
    const more = [
      null,
      ...(example.required.includes(field) ? [undefined] : []),
      ...(endsPhase(example) ? [] : [scalar]),
    ];
    return [container, ...(thorough ? more : [])].map((wrong) => draft(changed(example, field, wrong), whose));
  });
  const payloads = keepsIds ? [] : [[STRAY_TEXT], STRAY_TEXT, 7];
  return [...fields, ...payloads.map((payload) => draft(example, whose, { payload }))];
}

/** What each flaw makes of one example in one phase. */
const FLAWS: Record<EventFlaw, (example: EventExample, phase: Phase) => Draft[]> = {
  version: (example) =>
    [2, 0, "1", true, undefined].map((version) => draft(withWrongCounters(example), "own", { version })),
  unknown: (example) =>
    [`${example.type}.v2`, example.type.toUpperCase()].map((type) =>
      draft(withWrongCounters(example), "own", { type }),
    ),
  garbage(example) {
    const { line } = draft(withWrongCounters(example), "own");
    return [{ line: line.slice(0, -1) }, { line: `[${line}]` }, draft(example, "own", { type: [example.type] })];
  },
  unreadable(example, phase) {
    const whole = draft(withWrongCounters(example), "own", { note: STRAY_TEXT });
    // A line of 16 MiB is slow, so there is only one.
    const long = phase === "running" && example.type === "turn.result" && example.payload.status === "failed";
    return [
      draft(withWrongCounters(example), "own", { note: TOO_DEEP }),
      { ...whole, damage: "not-utf8" },
      ...(long ? [{ ...whole, damage: "too-long" } as const] : []),
    ];
  },
  // The specification lets a worker say that it is idle after a turn that the host never saw start.
  foreign: (example) =>
    [...WORKER_WIDE, "agent.idle"].includes(example.type) ? [] : MADE_UP.map((whose) => draft(example, whose)),
  misplaced(example, phase) {
    const { type, required, payload } = example;
    const late = PHASES.indexOf(phase) > PHASES.indexOf(properPhaseOf(example)) && phase !== "leaving";
    const again = late ? [draft(example, "own")] : [];
    // Once a turn has its result, a host loses nothing by believing any agent.idle.
    if (WORKER_WIDE.includes(type) || (type === "agent.idle" && (phase === "ended" || late))) return again;
    const unnamed = "command_id" in payload && !required.includes("command_id");
    const others = unnamed ? (["earlier", ...MADE_UP] as const) : [];
    const anonymous = others.map((whose) => draft(changed(example, "command_id", undefined), whose));
    return [...again, draft(example, "earlier"), ...anonymous];
  },
  shape(example, phase) {
    const inProperPhase = phase === properPhaseOf(example);
    // A worker that says that it is ready or has exited is believed, whatever its payload is.
    if (WORKER_WIDE.includes(example.type)) return inProperPhase ? wrongShapes(example, "own", true) : [];
    if (inProperPhase && endsPhase(example)) return [];
    const answersStart = properPhaseOf(example) === "offered" || example.type === "agent.idle";
    return wrongShapes(example, inProperPhase && !answersStart ? "own" : "unknown", inProperPhase);
  },
};

/** Where the forms of a type differ only in a value, one of them is enough for the flaws that make many lines. */
const ONE_OF_EACH = EVENT_EXAMPLES.filter(
  ({ type, payload }, index) =>
    (type !== "turn.result" || payload.status === "failed") &&
    (type.startsWith("turn.") || EVENT_EXAMPLES.findIndex((other) => other.type === type) === index),
);

function straysIn(flaw: EventFlaw, ...phases: Phase[]): Stray[] {
  const examples = flaw === "foreign" || flaw === "misplaced" ? EVENT_EXAMPLES : ONE_OF_EACH;
  return phases.flatMap((phase) =>
    examples.flatMap((example) => FLAWS[flaw](example, phase).map((made) => ({ phase, flaw, ...made }))),
  );
}

/** One turn for each wrong shape of the events that a host reads only once in a turn. */
function wrongShapeTurns(): HostStep[] {
  const lists = ONE_OF_EACH.filter((example) => endsPhase(example) && !WORKER_WIDE.includes(example.type)).map(
    (example) =>
      wrongShapes(example, "own", true).map(
        (made): Stray => ({ phase: properPhaseOf(example), flaw: "shape", ...made }),
      ),
  );
  const turns = Math.max(...lists.map(({ length }) => length));
  return Array.from({ length: turns }, (_, turn) => send({ strays: lists.flatMap((list) => list[turn] ?? []) }));
}

/** One agent writes the strays of a flaw in every phase. */
export function strayScenario(flaw: EventFlaw): HostScenario {
  const duringTurn = send({ strays: straysIn(flaw, "offered", "running", "ended") });
  const atRest = send({ strays: straysIn(flaw, "idle") });
  const unacknowledged = send({ act: "die-before-ack", strays: straysIn(flaw, "offered") });
  // A follow-up that waits shows whether the host takes a stray for the end of the turn. A worker that dies shows
  // whether the host took one for the acknowledgement, and the next launch whether it believed the counters. A host may
  // act on an event of the wrong shape, so none of that applies to those.
  const middle =
    flaw === "shape"
      ? [duringTurn, ...wrongShapeTurns(), atRest, SEND]
      : [HOLD, duringTurn, atRest, RELEASE, unacknowledged];
  const leaving = send({ act: "hold", strays: straysIn(flaw, "leaving") });
  return { steps: [spawn({ strays: straysIn(flaw, "starting") }), ...middle, leaving, STOP] };
}

/** Lines that a puppet repeats with each heartbeat while it is in a phase. None of them may renew a wait. */
export function repeatedStrays(phase: Phase): Stray[] {
  const one = (flaw: EventFlaw): Stray[] => straysIn(flaw, phase).filter(({ line }) => line.includes("turn.progress"));
  // A nested turn.started may have an id of its own, and a host may limit the requests that it answers.
  const foreign = straysIn("foreign", phase).filter(
    ({ line }) => /"type":"(agent|turn|message|tool|error)/.test(line) && !/"nested_turn":true|{other_/.test(line),
  );
  return [...foreign, ...one("version"), ...one("unknown"), ...one("garbage")].map((stray) => ({
    ...stray,
    repeated: true,
  }));
}

/** Two agents keep the host waiting in a phase. One writes nothing meanwhile, and the other heartbeats and strays. */
export function quietAndNoisy(
  timeouts: HostTimeouts,
  act: Act | undefined,
  phase: Phase,
  ...then: HostStep[]
): HostScenario {
  const both = (step: HostStep): HostStep[] => ["a1", "a2"].map((agent) => ({ ...step, agent, wait: "nothing" }));
  return {
    timeouts,
    steps: [
      spawn({ traits: ["quiet"], wait: "nothing" }),
      spawn({ agent: "a2" }),
      send({ act, wait: "nothing" }),
      send({ agent: "a2", act, strays: repeatedStrays(phase), wait: "nothing" }),
      ...then.flatMap(both),
      PAUSE,
    ],
  };
}
