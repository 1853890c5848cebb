// A plan: what makes one valid, and how its steps move.
import type { PlanProgress, PlanStepUpdate, StepStatus } from "@turnwire/protocol";
import type { Delegate, PlanStep } from "../../base/delegation-values.js";
import { HostError, quote } from "../../base/errors.js";
import type { AgentState } from "../agent/state.js";
import { treeOf } from "../agent/state.js";
import type { Plan } from "../agent/tree-state.js";
import { type Context, find } from "../ledger/context.js";
import { describeRoster } from "./bounds.js";
import { cancelTask } from "./cancel.js";

type Step = Plan["steps"][number];

/** A person can't review a plan with more steps. */
const MAX_STEPS = 200;
const MAX_LISTED = 20;

/** Refuses a plan that could not be carried out. Gives its steps in their order. */
export function checkedSteps(given: PlanStep[], roster: readonly Delegate[]): PlanStep[] {
  if (given.length > MAX_STEPS) throw invalid(`A plan may have ${MAX_STEPS} steps. Join some of them.`);
  const steps = given.map(({ id, description, agentId, toolName, dependsOn, order }, index) => ({
    ...{ id, description, agentId, toolName },
    dependsOn: [...new Set(dependsOn)],
    order: order ?? index + 1,
  }));
  const ids = steps.map(({ id }) => id);
  for (const [index, { id, agentId, dependsOn }] of steps.entries()) {
    if (ids.indexOf(id) !== index) throw invalid(`Two steps have the id ${quote(id)}. Give each its own.`);
    if (agentId !== undefined && !roster.some(({ name }) => name === agentId)) {
      const message = `The step ${quote(id)} names ${quote(agentId)}, which is not in the roster.`;
      throw new HostError("not_in_roster", `${message} ${describeRoster(roster)}`);
    }
    const unknown = dependsOn.find((other) => !ids.includes(other));
    if (unknown !== undefined) {
      throw invalid(
        `The step ${quote(id)} depends on ${quote(unknown)}, which is no step. The steps are: ${list(ids)}.`,
      );
    }
  }
  const cycle = cycleIn(steps);
  if (cycle !== undefined) throw invalid(`These steps wait for each other: ${list(cycle, " → ")}. Drop a dependency.`);
  return steps.sort((a, b) => a.order - b.order);
}

/** Throws unless a new task may take the step. Returns the ids of the steps that the task must wait for, if any. */
export function claimStep(parent: AgentState, stepId: string, agent: string): string[] | undefined {
  const { plan, step } = openStep(parent, stepId);
  if (step.agentId !== agent) {
    const meant = step.agentId === undefined ? "you to do yourself" : quote(step.agentId);
    const fix = "Keep to that, or have a new plan approved.";
    throw new HostError("wrong_agent", `The step ${quote(stepId)} was approved for ${meant}. ${fix}`);
  }
  const awaited = awaitedBy(plan, step);
  // Nothing would ever release a task that waits for one of these.
  const idle = awaited.filter((other) => !isWithTask(other));
  if (idle.length > 0) throw blocked(step, idle);
  return awaited.length > 0 ? awaited.map(({ id }) => id) : undefined;
}

/** The step that a task did last is running again if that task is continued. Throws if the step may not start. */
export function planAfterContinuing(parent: AgentState, taskId: string): Plan | undefined {
  const { plan } = treeOf(parent);
  const step = plan?.steps.find((each) => each.taskId === taskId);
  if (plan === undefined || step === undefined) return plan;
  const awaited = awaitedBy(plan, step);
  if (awaited.length > 0) throw blocked(step, awaited);
  return withStep(plan, step.id, { status: "running" });
}

export function updateStep(context: Context, id: string, { step_id: stepId, status }: PlanStepUpdate): PlanProgress {
  const state = find(context, id);
  const current = treeOf(state).plan?.steps.find((step) => step.id === stepId);
  if (current?.status !== status || isWithTask(current)) {
    const { plan, step } = openStep(state, stepId);
    const awaited = awaitedBy(plan, step);
    if (awaited.length > 0 && (status === "running" || status === "done")) throw blocked(step, awaited);
    context.apply(id, { type: "planUpdated", plan: withStep(plan, stepId, { status, taskId: undefined }) });
  }
  return progressOf(find(context, id));
}

export function progressOf(state: AgentState): PlanProgress {
  const { plan = { steps: [] } } = treeOf(state);
  const isReady = (step: Step): boolean => step.status === "pending" && !step.taskId && !awaitedBy(plan, step).length;
  return {
    steps: plan.steps.map(({ id, status, taskId }) => ({ id, status, task_id: taskId })),
    ready: plan.steps.filter(isReady).map(({ id }) => id),
  };
}

export function withStep(plan: Plan | undefined, stepId: string | undefined, part: Partial<Step>): Plan | undefined {
  if (plan === undefined || stepId === undefined) return plan;
  return { ...plan, steps: plan.steps.map((step) => (step.id === stepId ? { ...step, ...part } : step)) };
}

/**
 * Replaces the agent's plan. Tasks that were held for the old plan are canceled, because nothing would release them.
 */
export function adoptPlan(context: Context, id: string, title: string | undefined, steps: PlanStep[]): void {
  for (const { taskId } of heldSteps(treeOf(find(context, id)).plan))
    cancelTask(context, taskId, "A new plan was approved.");
  const plan: Plan = { title, steps: steps.map((step) => ({ ...step, status: "pending" })) };
  context.apply(id, { type: "planApproved", plan });
}

/** Starts each held task whose dependencies are done, and cancels each that depends on a step that has failed. */
export function releaseHeldTasks(context: Context, id: string): void {
  const { plan } = treeOf(find(context, id));
  if (plan === undefined) return;
  for (const step of heldSteps(plan)) {
    const { task } = treeOf(find(context, step.taskId));
    const awaited = awaitedBy(plan, step);
    const failed = awaited.find(({ status }) => status === "failed");
    if (failed !== undefined) {
      cancelTask(context, step.taskId, `The step ${quote(failed.id)} has failed.`);
    } else if (awaited.length !== task?.heldFor?.length) {
      context.apply(step.taskId, { type: "holdTask", stepIds: awaited.map((other) => other.id) });
      if (awaited.length > 0) continue;
      const current = treeOf(find(context, id)).plan;
      context.apply(id, { type: "planUpdated", plan: withStep(current, step.id, { status: "running" }) });
    }
  }
}

function openStep(state: AgentState, stepId: string): { plan: Plan; step: Step } {
  const { plan } = treeOf(state);
  const step = plan?.steps.find(({ id }) => id === stepId);
  if (plan === undefined || step === undefined) {
    const fix = plan ? `Its steps are: ${list(plan.steps.map(({ id }) => id))}.` : "Have one approved first.";
    throw new HostError("unknown_step", `No approved plan has the step ${quote(stepId)}. ${fix}`);
  }
  if (isDone(step.status)) throw new HostError("step_taken", `The step ${quote(stepId)} is ${step.status} already.`);
  if (isWithTask(step)) {
    const fix = "It moves as that task does: wait for it, or cancel it.";
    throw new HostError("step_taken", `The step ${quote(stepId)} is with the task ${quote(step.taskId ?? "")}. ${fix}`);
  }
  return { plan, step };
}

function heldSteps(plan: Plan | undefined): (Step & { taskId: string })[] {
  return (plan?.steps ?? []).filter(
    (step): step is Step & { taskId: string } => step.status === "pending" && !!step.taskId,
  );
}

function awaitedBy(plan: Plan, { dependsOn }: Step): Step[] {
  const ids = new Set(dependsOn);
  return plan.steps.filter(({ id, status }) => ids.has(id) && !isDone(status));
}

function isDone(status: StepStatus): boolean {
  return status === "done" || status === "skipped";
}

function isWithTask({ taskId, status }: Step): boolean {
  return taskId !== undefined && (status === "pending" || status === "running");
}

/**
 * Returns a cycle of dependencies, if there is one. It removes the steps that wait for no other, until only cycles and
 * the steps that wait for them are left.
 */
function cycleIn(steps: { id: string; dependsOn: string[] }[]): string[] | undefined {
  const left = new Map(steps.map(({ id, dependsOn }) => [id, dependsOn]));
  const next = (id: string): string | undefined => left.get(id)?.find((other) => left.has(other));
  for (let size = 0; size !== left.size; ) {
    size = left.size;
    for (const id of left.keys()) if (next(id) === undefined) left.delete(id);
  }
  const path: string[] = [];
  for (let [id] = left.keys(); id !== undefined; id = next(id)) {
    if (path.includes(id)) return [...path.slice(path.indexOf(id)), id];
    path.push(id);
  }
  return undefined;
}

function blocked(step: Step, awaited: Step[]): HostError {
  const ids = list(awaited.map(({ id }) => id));
  const fix = "Do that first and mark it done, give it to a task, or mark it skipped.";
  return new HostError("step_blocked", `The step ${quote(step.id)} depends on ${ids}. ${fix}`);
}

function invalid(message: string): HostError {
  return new HostError("invalid_plan", message);
}

function list(ids: string[], separator = ", "): string {
  return [...ids.slice(0, MAX_LISTED).map(quote), ...(ids.length > MAX_LISTED ? ["…"] : [])].join(separator);
}
