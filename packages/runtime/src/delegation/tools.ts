// The coordinator tools. Their inputs are the wire's own payloads, which the host checks.
import type { RequestType } from "@turnwire/protocol";
import type { Delegate } from "../base/delegation-values.js";
import { Refusal } from "../base/refusal.js";
import type { Requester } from "./client.js";
import type { Tool } from "./delegation.js";

type Schema = Record<string, unknown>;

interface ToolSpec {
  name: string;
  description: string;
  type: RequestType;
  properties: Record<string, Schema>;
  required: string[];
  /** Fields of the payload that the model doesn't choose. */
  fixed?: object;
  /** Throws if a model may not ask for this, though the host would allow it to code. */
  check?(fields: Record<string, unknown>): void;
}

const text = (description: string): Schema => ({ type: "string", description });
const flag = (description: string): Schema => ({ type: "boolean", description });
const list = (description: string): Schema => ({ type: "array", items: { type: "string" }, description });
const count = (description: string): Schema => ({ type: "integer", minimum: 0, description });
const NO_DELEGATES = "There are no delegates, so you do every step yourself.";
const TASK_ID = text("The id that create_task gave.");

/** Builds the coordinator tools. With an empty roster, only the tools for plans and questions are included. */
export function coordinatorTools(
  request: Requester,
  delegates: readonly Delegate[],
  allowed: (type: RequestType) => boolean = () => true,
): Tool[] {
  const specs = [...(delegates.length > 0 ? taskTools(delegates) : []), ...approvalTools(delegates)];
  return specs
    .filter(({ type }) => allowed(type))
    .map(({ name, description, type, properties, required, fixed, check }) => ({
      name,
      description,
      inputSchema: { type: "object", properties, required, additionalProperties: false },
      run: async (input, options) => {
        const fields = fieldsOf(name, input, properties);
        check?.(fields);
        return request(type, { ...fixed, ...fields }, options?.signal);
      },
    }));
}

function rosterField(delegates: readonly Delegate[], description: string): Schema {
  return { type: "string", enum: delegates.map(({ name }) => name), description };
}

function taskTools(delegates: readonly Delegate[]): ToolSpec[] {
  const roster = delegates.map(({ name, description }) => `\n- ${name}${description ? `: ${description}` : ""}`);
  const takePersona = delegates.filter(({ allowPersona }) => allowPersona).map(({ name }) => name);
  return [
    {
      name: "create_task",
      description: `Gives a task to a new agent, which works in the background. Returns its task_id at once; call it several times to work in parallel, then wait_for_task. The agent sees only the prompt, and is denied every tool that you are denied. The agents:${roster.join("")}`,
      type: "task.spawn",
      properties: {
        agent: rosterField(delegates, "The kind of agent."),
        prompt: text("The whole task, with all the context that it needs."),
        ...(takePersona.length > 0 && {
          persona: text(`Who the agent should be. Only for: ${takePersona.join(", ")}.`),
        }),
        denied_tools: list("Further tools that the agent must not use."),
        token_budget: count("The most tokens that it may use. Leave it out to let it draw on yours as it needs."),
        workspace: {
          type: "string",
          enum: ["shared", "worktree"],
          description: "In a worktree the agent edits a copy of the repository, and its outcome has a patch.",
        },
        output_schema: {
          type: "object",
          description:
            "A JSON Schema, if you want data back. The outcome of a success then has a `value` that fits it.",
        },
        step_id: text("The step of the approved plan that this is. It starts once the step's dependencies are done."),
      },
      required: ["agent", "prompt"],
      check({ agent, persona }) {
        if (persona === undefined || takePersona.includes(`${agent}`)) return;
        throw new Refusal(
          "invalid_request",
          `Only these agents take a persona: ${takePersona.join(", ")}. Leave it out.`,
        );
      },
    },
    {
      name: "wait_for_task",
      description:
        "Waits for tasks to end, and returns their outcomes. Each outcome is handed over once. Tasks under `pending` have not ended: wait again for those.",
      type: "task.wait",
      properties: {
        task_ids: list("The tasks to wait for. Default: all of yours whose outcome you have not had."),
        any: flag("Return as soon as one has ended."),
        timeout_ms: count("Return after this long with what there is. The tasks go on."),
        again: flag("Repeat outcomes that were handed over before, in place of listing them under `delivered`."),
      },
      required: [],
    },
    {
      name: "continue_task",
      description:
        "Sends further instructions to a task. One that has ended goes on with all that it remembers and its files, and has a new outcome to wait for.",
      type: "task.send",
      properties: { task_id: TASK_ID, text: text("The message.") },
      required: ["task_id", "text"],
    },
    {
      name: "cancel_task",
      description: "Cancels a task and all the tasks below it. Its outcome keeps the output that it had.",
      type: "task.cancel",
      properties: { task_id: TASK_ID, reason: text("Why.") },
      required: ["task_id"],
    },
    {
      name: "agent_task_list",
      description: "Lists your tasks and theirs, with the status of each. To wait for one, use wait_for_task.",
      type: "task.list",
      properties: {},
      required: [],
    },
  ];
}

function approvalTools(delegates: readonly Delegate[]): ToolSpec[] {
  const step = {
    id: text("A short name, unique in the plan."),
    description: text("What the step does."),
    ...(delegates.length > 0 && { agent_id: rosterField(delegates, "Who will do it. Leave it out if you will.") }),
    tool_name: text("The main tool that it will use."),
    depends_on: list("The ids of the steps that must be done first."),
    order: count("Where it is listed. Default: its position."),
  };
  const items = { type: "object", properties: step, required: ["id", "description"], additionalProperties: false };
  return [
    {
      name: "approve_plan",
      description: `Puts a plan to the user, and waits for the decision: approve_plan, or reject_plan with feedback. Don't begin the work before it is approved.${delegates.length > 0 ? "" : ` ${NO_DELEGATES}`}`,
      type: "approval.request",
      properties: {
        title: text("What the plan is for."),
        summary: text("The approach, in a few sentences."),
        steps: { type: "array", minItems: 1, items },
      },
      required: ["steps"],
      fixed: { kind: "plan_approval" },
    },
    {
      name: "update_plan_step",
      description:
        "Reports on a step of the approved plan that you do yourself. Returns the status of every step, and those that are ready to start. A step that was given to a task moves by itself.",
      type: "plan.step",
      properties: {
        step_id: text("The step's id."),
        status: { type: "string", enum: ["running", "done", "failed", "skipped"] },
      },
      required: ["step_id", "status"],
    },
    {
      name: "ask_user_question",
      description: "Asks the user one question, and waits for the answer: the `selected` options, or free `text`.",
      type: "approval.request",
      properties: {
        question: text("The question."),
        options: list("Answers to choose from."),
        multiple: flag("Whether several options may be selected."),
        free_text: flag("Whether the user may write an answer of their own. Default: true."),
      },
      required: ["question"],
      fixed: { kind: "user_question", question_id: "question" },
    },
  ];
}

/**
 * Checks a tool's input for unknown fields. The wire would ignore them, and a model's misspelt deny list must not be
 * ignored.
 */
function fieldsOf(tool: string, input: unknown, properties: Record<string, Schema>): Record<string, unknown> {
  if (typeof (input ?? {}) !== "object" || Array.isArray(input)) {
    throw new Refusal("invalid_request", `The input of ${tool} must be a JSON object.`);
  }
  // Some models send null for each field that they mean to leave out.
  const entries = Object.entries(input ?? {}).filter(([, value]) => value !== null);
  return Object.fromEntries(
    entries.map(([key, value]) => {
      if (!Object.hasOwn(properties, key)) {
        const known = Object.keys(properties).join(", ") || "none";
        const isPlanStep = key === "agent_id" && Object.hasOwn(properties, "depends_on");
        const fix = isPlanStep ? `${NO_DELEGATES} Leave it out.` : `Its fields are: ${known}.`;
        throw new Refusal("invalid_request", `${tool} has no field ${JSON.stringify(key)}. ${fix}`);
      }
      const inner = (properties[key]?.items as { properties?: Record<string, Schema> } | undefined)?.properties;
      return [
        key,
        inner && Array.isArray(value) ? value.map((item) => fieldsOf(`A step of ${tool}`, item, inner)) : value,
      ];
    }),
  );
}
