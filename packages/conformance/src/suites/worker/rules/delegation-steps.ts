// The steps of the scenarios for policy, delegate and approve. Texts are compared by their shape, so each has
// characters of its own width.
import type { Script, ScriptStep, TurnPolicy } from "@turnwire/protocol";
import type { Step } from "@turnwire/protocol/files";

const BEFORE: ScriptStep = { say: "éé" };
const AFTER: ScriptStep = { say: "😀😀" };
export const PERSONA = "You are €é€é€.";

/** No agent has a tool of this name, so the kit calls nothing that has an effect. */
export const TOOL = "turnwire_noop";
/** A model can only make an agent run a tool that it has. Any coordinator has this one, and it only reads. */
export const REAL_TOOL = "agent_task_list";
export const CALL: ScriptStep = { tool: TOOL };
/** The one name in the roster. */
export const DELEGATE = "helper";

export const SPAWN: ScriptStep = { spawn: { agent: DELEGATE, prompt: "Do a part." } };
export const AWAIT_TASKS: ScriptStep = { await_tasks: true };
export const QUESTION: ScriptStep = { ask: { kind: "user_question", question_id: "q1", question: "Go on?" } };
export const REVIEW: ScriptStep = { ask: { kind: "tool_review", calls: [{ id: "k1", name: TOOL, input: {} }] } };
export const APPROVALS: Script = [
  QUESTION,
  { ask: { kind: "plan_approval", steps: [{ id: "s1", description: "Do it." }] } },
  REVIEW,
  { ask: { kind: "iteration_checkpoint" } },
];

export const REPLY: Step & { do: "reply" } = { do: "reply" };
export const REFUSAL: Step = { do: "reply", refuse: true };
export const STRAY_REPLY: Step = { do: "reply", stray: true };
export const NOTICE: Step = { do: "steer", text: "A task has ended.", notice: true };

/** Starts a turn that says something before and after these steps. */
export function doing(steps: Script, policy?: TurnPolicy): Step & { do: "start" } {
  return { do: "start", script: [BEFORE, ...steps, AFTER], ...(policy && { policy }) };
}
