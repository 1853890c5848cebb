import type { Script } from "@turnwire/protocol";
import type { ModelCall, OsRecord, Step } from "@turnwire/protocol/files";
import type { ModelRequest } from "../../../../model/server.js";
import { ExpectedText } from "./expected-text.js";

/**
 * The model's script for a request between two turns. It is slow, so that a request which the agent is about to close
 * gets no answer.
 */
const BETWEEN_TURNS: Script = [{ sleep: 150 }, { say: "ok" }];

export type Start = Step & { do: "start" };

/** The turn whose requests the model is getting. */
interface WatchedTurn {
  readonly step: Start;
  readonly prompt: ExpectedText | undefined;
  readonly persona: ExpectedText | undefined;
  isOver(): boolean;
}

/** Tells the loopback model what to answer in each ordinary turn, and puts what it was asked on record. */
export class Witness {
  /** How many requests the model has had. */
  requests = 0;
  /** How many requests the model has held in the current turn. */
  held = 0;
  /** How many requests are open and about to be answered. */
  answering = 0;
  /** The names of the tools that the agent has offered. */
  readonly offered = new Set<string>();
  /** What the agent sent back for the first tool call that the model made. */
  toolResult: string | undefined;
  readonly #record: (record: Omit<OsRecord, "from" | "at">) => void;
  #turn: WatchedTurn | undefined;

  constructor(record: (record: Omit<OsRecord, "from" | "at">) => void) {
    this.#record = record;
  }

  /** Call it before the start is sent. The user's own prompt may be a command that the agent rightly rewrites. */
  watch(step: Start, isOver: () => boolean): void {
    const expected = (text: string | undefined): ExpectedText | undefined =>
      text === undefined ? undefined : new ExpectedText(text);
    const prompt = expected(step.from_user ? undefined : step.prompt);
    this.#turn = { step, prompt, persona: expected(step.policy?.persona), isOver };
    this.held = 0;
  }

  readonly onRequest = (request: ModelRequest): Script => {
    const turn = this.#turn?.isOver() === false ? this.#turn : undefined;
    const script = turn === undefined ? BETWEEN_TURNS : scriptFor(turn.step, request);
    const holds = script.some((step) => "hold" in step);
    this.requests++;
    if (holds) this.held++;
    else this.answering++;
    for (const tool of request.tools) this.offered.add(tool);

    const call = { request: request.serial };
    const seen = turn && this.#observe(turn, request);
    this.#record({ event: "model-request", model: { ...call, ...seen, ...(holds && { held: true }) } });
    void request.ended.then((how) => {
      if (!holds) this.answering--;
      this.#record({ event: how === "answered" ? "model-answer" : "model-close", model: call });
    });
    return script;
  };

  #observe({ step, prompt, persona }: WatchedTurn, request: ModelRequest): Omit<ModelCall, "request"> {
    const missing = prompt?.missingAfter(request.text);
    const [result] = request.rounds > 0 ? request.toolResults : [];
    const [denied] = step.policy?.denied_tools ?? [];
    if (step.policy === undefined && step.script.some((one) => "tool" in one)) this.toolResult ??= result;
    const [tokens] = step.script.flatMap((one) => ("use_tokens" in one && request.rounds === 0 ? one.use_tokens : []));
    return {
      output_tokens: tokens,
      missing_lines: missing?.length,
      first_missing_line: missing?.[0],
      has_persona: persona && persona.missingAfter(request.text).length === 0,
      after_tool_call: result === undefined ? undefined : true,
      same_tool_result: denied === undefined || result === undefined ? undefined : result === this.toolResult,
    };
  }
}

/** A request that doesn't offer the tool may be for something else, such as a title, so the model doesn't call it there. */
function scriptFor({ script }: Start, { tools, rounds }: ModelRequest): Script {
  return script.filter((step) => !("tool" in step) || rounds > 0 || tools.includes(step.tool));
}
