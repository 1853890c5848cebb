import type { RequestType } from "@turnwire/protocol";
import type { Line } from "../../../engine/evidence.js";
import type { HostState, Member, Request, Turn } from "./state.js";

export function parentOf({ spawn }: Member): Member | undefined {
  return spawn?.turn.member;
}

/** A member's ancestors, with its parent first. */
export function ancestorsOf(member: Member): Member[] {
  const parent = parentOf(member);
  return parent === undefined ? [] : [parent, ...ancestorsOf(parent)];
}

/** The member and all below it that the host has not refused. */
export function subtreeOf(member: Member): Member[] {
  return [member, ...member.tasks.filter(({ spawn }) => !isRefused(spawn)).flatMap(subtreeOf)];
}

export function siblingsOf(member: Member): Member[] {
  return parentOf(member)?.tasks.filter((other) => other !== member && !isRefused(other.spawn)) ?? [];
}

/** The reply that accepted a request. */
export function acceptance(request: Request | undefined): Line | undefined {
  const [reply] = request?.replies ?? [];
  return reply?.result && reply.line;
}

export function isRefused(request: Request | undefined): boolean {
  return request?.replies[0] !== undefined && acceptance(request) === undefined;
}

/** Whether a request names a task that is not below the agent that makes it, or doesn't exist. */
export function isForeign({ type, payload, task, turn }: Request): boolean {
  if (type === "task.spawn" || (payload.task_id ?? payload.task_ids) === undefined) return false;
  return task === undefined || !ancestorsOf(task).includes(turn.member);
}

/** The requests of one type that name a task, from those that may make them. */
export function requestsAbout({ namedBy }: Member, type: RequestType): Request[] {
  return namedBy.filter((request) => request.type === type && !isForeign(request) && !isRefused(request));
}

/** Whether a puppet of the present host is playing this turn. Its result is on record before the host can read it. */
export function isRunning(state: HostState, { delivery: { result, refusal, worker } }: Turn): boolean {
  return !(result ?? refusal ?? worker.exit) && worker.life === state.life;
}

export function isWorking(state: HostState, { turns }: Member): boolean {
  return turns.some((turn) => isRunning(state, turn));
}

/** Whether a turn waits for tasks, and so holds no slot. */
export function isWaitingForTasks({ requests }: Turn): boolean {
  return requests.some(({ type, replies }) => type === "task.wait" && replies.length === 0);
}

/** Whether the host has a worker to wait for, in this task or below it. */
export function isAtWork(state: HostState, task: Member): boolean {
  const isStarting = ({ agent }: Member): boolean => state.liveWorkers(agent).some(({ ready }) => !ready);
  return subtreeOf(task).some((member) => isWorking(state, member) || isStarting(member));
}

/** Whether the host may leave a turn queued for now. */
export function slotsAreFull(state: HostState): boolean {
  const { max_running: slots } = state.limits;
  if (slots === undefined) return false;
  const turns = [...state.members.values()].flatMap((member) => member.turns);
  return turns.filter((turn) => isRunning(state, turn) && !isWaitingForTasks(turn)).length >= slots;
}

/** The acknowledgement with which a task's parent took its outcome. */
export function takenAt({ handovers }: Member): Line | undefined {
  return handovers.find(({ ack }) => ack !== undefined)?.ack;
}

/** The messages that may have reached the task after its end, and so have continued it. */
export function continuations(member: Member): Request[] {
  return requestsAbout(member, "task.send").filter((request) => {
    const answered = acceptance(request)?.number ?? Infinity;
    const isSafe = ({ delivery: { line, result, worker } }: Turn): boolean =>
      line.number < request.line.number && ((result?.line ?? worker.exit)?.number ?? Infinity) > answered;
    return !member.turns.some(isSafe);
  });
}

/** The tools that a member is denied, by its own definition and spawn and by those of its ancestors. */
export function deniesOf(member: Member): string[] {
  const path = [member, ...ancestorsOf(member)];
  const lists = path.flatMap(({ definition, spawn }) => [definition.denied_tools, spawn?.payload.denied_tools]);
  return [...new Set(lists.flatMap((list) => listOf(list).map(String)))];
}

/** Whether a member has a budget, because it or one of its ancestors was to get one. */
export function isBudgeted(member: Member): boolean {
  return [member, ...ancestorsOf(member)].some(
    ({ definition, spawn }) => (definition.token_budget ?? spawn?.payload.token_budget) !== undefined,
  );
}

/** Whether a worker of this member has come up without the capability `policy`. */
export function lacksPolicy({ agent }: Member): boolean {
  return agent.workers.some(({ capabilities }) => capabilities !== undefined && !capabilities.includes("policy"));
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
