import type { Line } from "../../../engine/evidence.js";
import type { HostHandlers } from "../tracking/facts.js";
import type { HostState, Member, Reply, Request } from "../tracking/state.js";
import { isRefused } from "../tracking/tree.js";
import { mayBeEnded } from "../tracking/tree-cuts.js";
import type { HostChecker } from "./rule.js";

/** A limit on the shape of a tree. In a race, the kit may know only that a spawn may be past the limit. */
export interface Bound {
  readonly code: string;
  /** Completes "Expected ... to be refused". */
  readonly what: string;
  isPast(state: HostState, task: Member, spawn: Request, now: Line): boolean;
  mayBePast(state: HostState, task: Member, spawn: Request): boolean;
}

/** Other rules judge these codes, or they are about a limit that the kit doesn't know. */
const KNOWN_CODES: readonly unknown[] = `not_in_roster depth_exceeded width_exceeded tree_exceeded budget_exhausted
  too_many_requests queue_full`.split(/\s+/);

/** Whether a spawn may be refused with any code: its turn is ending, or its task may be unable to obey a policy. */
function isOpenToRefusal(state: HostState, { turn, task }: Request, { line }: Reply): boolean {
  return Boolean(turn.cancel ?? turn.delivery.result) || task === undefined || mayBeEnded(state, task, line);
}

/** Whether a spawn was refused, and no rule about a limit has a say in it. */
export function isUnexplained(state: HostState, request: Request, reply: Reply): boolean {
  const refused = request.type === "task.spawn" && isRefused(request);
  return (
    refused &&
    !KNOWN_CODES.includes(reply.error.code) &&
    (request.left ?? Infinity) >= 2 &&
    !isOpenToRefusal(state, request, reply)
  );
}

/** The checker of the rule for one bound. Where a spawn is past several of `all`, any of their codes will do. */
export function enforces(
  c: HostChecker,
  bound: Bound,
  all: readonly Bound[],
): Required<Pick<HostHandlers, "replied" | "turnGiven">> {
  const { state } = c;
  /** This is called at a refusal and at a prompt, since the two reach the kit by different routes in either order. */
  const judgeStart = ({ spawn, turns: [turn] }: Member): void => {
    const [reply] = spawn?.replies ?? [];
    if (turn !== undefined && reply?.error.code === bound.code)
      c.violate("Expected a spawn that was refused to start nothing.", turn.delivery.line, [spawn?.line, reply.line]);
  };
  return {
    turnGiven: ({ turn }) => judgeStart(turn.member),
    replied({ request, reply }) {
      const { type, task, line } = request;
      if (type !== "task.spawn" || task === undefined) return;
      const { code } = reply.error;
      const fits = (one: Bound): boolean =>
        one.code === code && (one.isPast(state, task, request, reply.line) || one.mayBePast(state, task, request));
      const past = bound.isPast(state, task, request, reply.line);
      judgeStart(task);
      if (past && code === bound.code) c.hold();
      else if (isRefused(request) && (all.some(fits) || isOpenToRefusal(state, request, reply))) return;
      else if (past && code !== "budget_exhausted")
        c.violate(`Expected ${bound.what} to be refused as ${bound.code}.`, reply.line, [line]);
      else if (code === bound.code)
        c.violate(`Expected this spawn not to be refused: it is not for ${bound.what}.`, reply.line, [line]);
    },
  };
}
