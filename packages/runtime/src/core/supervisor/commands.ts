// Builds the commands for a worker whose text is in the store, and not in the agent's state.
import type { TaskOutcome, TurnStart } from "@turnwire/protocol";
import { toWire } from "../../base/wire-keys.js";
import type { Command, Effect } from "../agent/effects.js";
import type { Answer } from "../agent/tree-state.js";
import type { StoreReader } from "../store.js";
import { noticeOf, outcomeOf } from "../tree/outcomes.js";

export function commandOf(store: StoreReader, effect: Effect & { type: "start" | "reply" | "offer" }): Command {
  switch (effect.type) {
    case "start": {
      const { turn, wireId, settled, terms } = effect;
      const outcomes = terms?.taskIds && outcomesOf(store, terms.taskIds);
      const payload = {
        prompt: outcomes === undefined ? (store.prompt(turn.number) ?? "") : noticeOf(outcomes),
        new_run: turn.newRun || undefined,
        settled: settled.length > 0 ? settled : undefined,
        policy: terms?.policy,
        delegates: toWire<TurnStart["delegates"]>(terms?.delegates),
        outcomes,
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

function outcomesOf(store: StoreReader, taskIds: string[]): TaskOutcome[] {
  return taskIds.map((taskId) => toWire(outcomeOf(store, taskId)));
}
