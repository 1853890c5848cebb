// Builds the commands for a worker whose text is in the store, and not in the agent's state.

import { type Attachment, MAX_STEP_BYTES, type TurnStart } from "@turnwire/protocol";
import { quote } from "../../base/errors.js";
import { toWire } from "../../base/wire-keys.js";
import type { Command, Effect } from "../agent/effects.js";
import type { Answer } from "../agent/tree-state.js";
import type { StoreReader, TurnInput } from "../store.js";
import { noticeOf, outcomesOf } from "../tree/outcomes.js";

export function commandOf(
  store: StoreReader,
  effect: Effect & { type: "start" | "reply" | "stepReply" | "offer" },
): Command {
  switch (effect.type) {
    case "start": {
      const { turn, wireId, settled, terms } = effect;
      const input = store.input(turn.number);
      const outcomes = terms?.taskIds && (input?.outcomes ?? outcomesOf(store, terms.taskIds));
      const payload = {
        prompt: outcomes === undefined ? (store.prompt(turn.number) ?? "") : noticeOf(outcomes),
        new_run: turn.newRun || undefined,
        settled: settled.length > 0 ? settled : undefined,
        policy: terms?.policy,
        delegates: toWire<TurnStart["delegates"]>(terms?.delegates),
        outcomes,
        output_schema: input?.outputSchema,
        attachments: input?.attachments && attachmentsOf(store, input.attachments),
        resume: terms?.resume,
      };
      return { type: "turn.start", id: wireId, payload };
    }
    case "reply": {
      const { requestId, answer, tokenBudget } = effect;
      const result = resultOf(store, answer);
      return {
        type: "request.reply",
        payload: { request_id: requestId, result, error: answer.error, token_budget: tokenBudget },
      };
    }
    case "stepReply": {
      const { requestId, list } = effect;
      const steps = list && store.steps(list.number, list.from, list.to, MAX_STEP_BYTES / 4);
      const result = steps === undefined ? {} : { steps: steps.map((json) => JSON.parse(json)) };
      return { type: "request.reply", payload: { request_id: requestId, result } };
    }
    case "offer": {
      const { id, turnId, of } = effect;
      if (!Array.isArray(of))
        return { type: "turn.steer", id, turnId, payload: { text: store.prompt(of.number) ?? "" } };
      const outcomes = outcomesOf(store, of);
      return { type: "turn.steer", id, turnId, payload: { text: noticeOf(outcomes), outcomes } };
    }
  }
}

export function resultOf(store: StoreReader, { result, taskIds }: Answer): object | undefined {
  return taskIds === undefined ? result : { outcomes: outcomesOf(store, taskIds), ...result };
}

function attachmentsOf(store: StoreReader, stored: NonNullable<TurnInput["attachments"]>): Attachment[] {
  return stored.map(({ name, mediaType, hash }) => {
    const data = store.attachment(hash);
    if (data === undefined) throw new Error(`The store has lost the attachment ${quote(name)}.`);
    return { name, media_type: mediaType, data };
  });
}
