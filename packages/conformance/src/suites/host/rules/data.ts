import { isDeepStrictEqual } from "node:util";
import { fieldsOf } from "../../../base/json.js";
import { mayHaveRunOut } from "../tracking/giving-up.js";
import { listOf } from "../tracking/tree.js";
import { hostRules } from "./rule.js";
import { ask, quickTask, ROOT, SEND, SPAWN, send, spawn } from "./steps.js";

const MAX_SCHEMA_BYTES = 65_536;

/** The rules on output schemas and attachments. */
export const dataRules = hostRules(
  {
    id: "delivery:value-checked",
    level: "MUST",
    feature: "typed",
    text: "A turn that has an output schema succeeds only if its value fits, whatever its worker lists. The schema of a `task.spawn` goes to that task. A host refuses a schema of over 64 KiB, and one whose `$ref` doesn't begin with `#`.",
    hint: "Check the schema before you accept the prompt, store the two together, and validate the value before you store the outcome.",
    unseen: "No turn had a value that doesn't fit its schema.",
    scenarios: [
      {
        steps: [
          SPAWN,
          send({ schema: "fitting", act: "value" }),
          send({ schema: "unfitting", act: "value" }),
          send({ schema: "fitting" }),
          SEND,
        ],
      },
      { steps: [SPAWN, send({ schema: "foreign-ref" }), send({ schema: "oversized" }), SEND] },
      {
        steps: [ROOT, quickTask("a1", "t1", { traits: ["typed"], act: "value", schema: "fitting" }), ask("a1", "wait")],
      },
    ],
    check: (c) => ({
      turnGiven({ turn: { member, capabilities, payload, delivery } }) {
        const schema = member.spawn?.payload.output_schema;
        if (schema !== undefined && capabilities.includes("typed") && !isDeepStrictEqual(payload.output_schema, schema))
          c.violate("Expected the output schema that the task was spawned with.", delivery.line, [member.spawn?.line]);
      },
      accepted({ prompt }) {
        if (prompt.outputSchema?.$ref !== undefined)
          c.violate("Expected a schema that refers to another file to be refused.", prompt.request);
        else if (JSON.stringify(prompt.outputSchema ?? {}).length > MAX_SCHEMA_BYTES)
          c.violate("Expected a schema of over 64 KiB to be refused.", prompt.request);
      },
      outcome({ prompt, line, status }) {
        const result = prompt.deliveries.at(-1)?.result;
        if (prompt.outputSchema === undefined || result?.status !== "succeeded") return;
        // The kit's schemas ask only for some properties.
        const fits = listOf(prompt.outputSchema.required).every((name) => String(name) in fieldsOf(result.value));
        const context = [prompt.request, result.line];
        if (fits === (status === "succeeded")) {
          if (!fits) c.hold();
        } else if (!fits) c.violate("Expected no success, since the value is missing or doesn't fit.", line, context);
        else if (!prompt.withdrawn && !mayHaveRunOut(c.state, prompt.agent, line))
          c.violate("Expected a success, since the value fits.", line, context);
      },
    }),
  },
  {
    id: "delivery:attachments",
    level: "MUST",
    feature: "attachments",
    text: "Each start of a prompt has its attachments, whole and in order. A worker that doesn't list `attachments` never gets such a prompt, with or without them.",
    hint: "Store the attachments with the prompt. Before each start, look at the worker's capabilities, and fail the turn if it lacks this one.",
    unseen: "No prompt with attachments was sent twice.",
    scenarios: [
      { steps: [spawn({ traits: ["attachments"] }), send({ attach: true, act: "die-before-ack" }), SEND] },
      { steps: [SPAWN, send({ attach: true }), SEND] },
    ],
    check: (c) => ({
      delivered({ delivery: { prompt, worker, line }, payload }) {
        if (prompt === undefined) return;
        const { attachments = [], request } = prompt;
        if (attachments.length > 0 && !worker.capabilities?.includes("attachments"))
          c.violate("Expected no prompt with attachments for a worker that doesn't list them.", line, [
            request,
            worker.ready,
          ]);
        else if (!isDeepStrictEqual(listOf(payload.attachments), attachments))
          c.violate("Expected the prompt's own attachments, whole and in order.", line, [request]);
        else if (attachments.length > 0 && prompt.deliveries.length > 1) c.hold();
      },
    }),
  },
);
