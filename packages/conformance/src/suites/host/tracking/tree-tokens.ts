// The kit sees a host's accounts only when it names a budget, so it keeps the least and the most that each can be.
import type { Line } from "../../../engine/evidence.js";
import { type HostState, isKnown, type Member, type Turn } from "./state.js";
import { continuations, isRefused, isRunning } from "./tree.js";
import { mayBeEnded } from "./tree-cuts.js";

export interface Range {
  readonly least: number;
  readonly most: number;
}

const ANY: Range = { least: 0, most: Infinity };

function exactly(tokens: number): Range {
  return { least: tokens, most: tokens };
}

function sum(ranges: readonly Range[]): Range {
  return ranges.reduce((a, b) => ({ least: a.least + b.least, most: a.most + b.most }), exactly(0));
}

/**
 * The budget that a turn can be told at `now`, counted from its start. The tokens of a task must be back only if its
 * outcome was handed over before `since`.
 */
export function budgetRange(state: HostState, turn: Turn, since: Line, now: Line): Range {
  // A task that is continued gets a new grant, which no reply names.
  if (continuations(turn.member).length > 0) return ANY;
  const { grant = Infinity } = turn.member;
  const { least, most } = tokensGone(state, turn.member, turn, since, now);
  return { least: Math.max(0, grant - most), most: Math.max(0, grant - least) };
}

/** The tokens that a member has spent or granted, except for those that one turn has used. */
function tokensGone(
  state: HostState,
  { turns, tasks }: Member,
  except: Turn | undefined,
  since: Line,
  now: Line,
): Range {
  return sum([
    ...turns.filter((turn) => turn !== except).map((turn) => costOf(state, turn)),
    ...tasks.filter(({ spawn }) => !isRefused(spawn)).map((task) => chargeFor(state, task, since, now)),
  ]);
}

function costOf(state: HostState, { delivery, used, budget = 0, requests }: Turn): Range {
  const { ack, result } = delivery;
  if (ack === undefined || !isKnown(state, delivery)) return ANY;
  if (result !== undefined) return exactly(used);
  // The worker was lost. A spawn that it never heard back from may have shrunk its budget.
  const answered = requests.every(({ type, replies }) => type !== "task.spawn" || replies.length > 0);
  return { least: answered ? budget : used, most: Infinity };
}

function chargeFor(state: HostState, task: Member, since: Line, now: Line): Range {
  const { grant, turns, handovers } = task;
  if (grant === undefined || continuations(task).length > 0) return ANY;
  const live = turns.length === 0 ? !mayBeEnded(state, task, now) : turns.some((turn) => isRunning(state, turn));
  if (live) return exactly(grant);
  const { least, most } = tokensGone(state, task, undefined, since, now);
  const back = turns.length > 0 && handovers.some(({ line }) => line.number < since.number);
  return { least: Math.min(grant, least), most: back ? Math.min(grant, most) : grant };
}
