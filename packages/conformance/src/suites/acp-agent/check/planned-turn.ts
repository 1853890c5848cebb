import { randomBytes } from "node:crypto";
import type { Script } from "@turnwire/protocol";
import type { AcpPromptStep, ModelAct, OsRecord } from "@turnwire/protocol/files";
import type { ModelRequest } from "../../../model/server.js";
import type { AgentState, Turn } from "../tracking/state.js";
import { promptText } from "./client-messages.js";
import { CAN_RUN_COMMANDS, ShellCommand } from "./shell-command.js";
import type { SteeredModel } from "./steered-model.js";

/** An agent may try again after a failure or a token limit. This many tries fail, and the next one is answered. */
const FAILED_TRIES = 15;
/** The requests of an agent that never stops calling its model are no longer taken for progress after this many. */
const MAX_REQUESTS = 20;

type RecordOs = (fields: Omit<OsRecord, "from" | "at">) => void;

/** All that goes on behind one prompt: what the model does with it, and the command that it has the agent run. */
export class PlannedTurn {
  readonly tag = randomBytes(4).toString("hex");
  readonly step: AcpPromptStep;
  command: ShellCommand | undefined;
  readonly #model: SteeredModel;
  readonly #state: AgentState;
  readonly #record: RecordOs;
  readonly #stopSteering: () => void;
  #disposed = false;

  constructor(step: AcpPromptStep, cwd: string, model: SteeredModel, state: AgentState, record: RecordOs) {
    this.step = step;
    this.#model = model;
    this.#state = state;
    this.#record = (fields) => (this.#disposed ? undefined : record({ ...fields, tag: this.tag }));
    if (step.model?.endsWith("command") && CAN_RUN_COMMANDS && model.use !== "unused")
      this.command = new ShellCommand(cwd, this.tag, step.model === "long-command", (event) => this.#record({ event }));
    this.#stopSteering = model.steer(this.tag, (request, tags) => this.#onRequest(request, tags));
  }

  /** What the judge knows of the turn. */
  get turn(): Turn | undefined {
    return this.#state.turnsByTag.get(this.tag);
  }

  dispose(): void {
    this.#disposed = true;
    this.#stopSteering();
    this.command?.dispose();
  }

  #onRequest(request: ModelRequest, tags: string[]): Script | undefined {
    const { turn } = this;
    // After a turn that has ended by itself, a request is for something else, such as a summary.
    if (turn === undefined || (turn.end && !turn.cancel) || turn.modelRequests.length >= MAX_REQUESTS) return undefined;
    const act = this.#actFor(turn.modelRequests.length);
    const held = act === "hold" || act === "stream";
    const { serial, text, toolResults, ended } = request;
    this.#record({
      event: "model-request",
      model: {
        request: serial,
        act,
        held,
        tags: [...new Set(tags)],
        missing_lines: Number(!text.includes(promptText(this.tag))),
        in_session_folder: this.command?.ranInFolder(toolResults.join("\n")),
      },
    });
    if (held) void ended.then(() => this.#record({ event: "model-close", model: { request: serial } }));
    return this.#model.scriptFor(act, this.tag, request, this.command?.text);
  }

  #actFor(earlierRequests: number): ModelAct {
    const { model: act = "answer" } = this.step;
    if (act === "hold" || act === "stream") return act;
    if (!act.endsWith("command")) return earlierRequests < FAILED_TRIES ? act : "answer";
    return earlierRequests === 0 && this.command && this.#model.shellTool ? act : "answer";
  }
}
