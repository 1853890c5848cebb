import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { AcpStep } from "@turnwire/protocol/files";
import { fieldsOf } from "../../../base/json.js";
import type { Answer, Connection, Delivery } from "./connection.js";

/** How a prompt is answered. */
export type Ending = { stopReason: string } | { error: string };

/** The ids are unlike the kinds, since a client must not guess them. */
const PERMISSION_OPTIONS = [
  { optionId: "option-1", name: "Allow once", kind: "allow_once" },
  { optionId: "option-2", name: "Always allow", kind: "allow_always" },
  { optionId: "option-3", name: "Reject once", kind: "reject_once" },
  { optionId: "option-4", name: "Always reject", kind: "reject_always" },
];

const HALF_A_LINE = '{"jsonrpc":"2.0","method":"session/upd';

export function textChunk(sessionUpdate: string, text: string): object {
  return { sessionUpdate, content: { type: "text", text } };
}

/** One prompt of a scripted agent, with the means to act out steps. */
export class Turn {
  readonly prompt: string;
  /** It aborts when the client cancels. */
  readonly signal: AbortSignal;
  readonly #connection: Connection;
  readonly #sessionId: string;
  readonly #remember: (update: object) => void;
  readonly #canceled: Promise<undefined>;

  constructor(
    connection: Connection,
    { sessionId, prompt, signal }: { sessionId: string; prompt: string; signal: AbortSignal },
    remember: (update: object) => void,
  ) {
    this.prompt = prompt;
    this.signal = signal;
    this.#connection = connection;
    this.#sessionId = sessionId;
    this.#remember = remember;
    this.#canceled = signal.aborted ? Promise.resolve(undefined) : once(signal, "abort").then(() => undefined);
  }

  /** Acts out the steps until one ends the turn, or the client cancels. */
  async play(steps: readonly AcpStep[]): Promise<Ending | undefined> {
    for (const step of steps) {
      const ending = this.signal.aborted ? undefined : await this.#act(step);
      if (ending !== undefined) return ending;
    }
    return undefined;
  }

  update(update: object, delivery?: Delivery): Promise<void> {
    this.#remember(update);
    return this.#connection.notify("session/update", { sessionId: this.#sessionId, update }, delivery);
  }

  request(method: string, params: object = {}, step: AcpStep = {}): Promise<Answer> {
    return this.#connection.request(method, { sessionId: this.#sessionId, ...params }, step);
  }

  /** Resolves to whether the client allows the call. */
  async askPermission(toolCall: object, step?: AcpStep): Promise<boolean> {
    const answer = await this.request("session/request_permission", { toolCall, options: PERMISSION_OPTIONS }, step);
    const { optionId } = fieldsOf(fieldsOf(fieldsOf(answer).result).outcome);
    return PERMISSION_OPTIONS.some((option) => option.optionId === optionId && option.kind.startsWith("allow"));
  }

  async #act(step: AcpStep): Promise<Ending | undefined> {
    const { io } = this.#connection;
    if (step.stop !== undefined) return { stopReason: step.stop };
    if (step.fail !== undefined) return { error: step.fail };
    if (step.tool !== undefined) {
      await this.#callTool(step.tool, step);
    } else if (step.request !== undefined) {
      const answer = await Promise.race([this.request(step.request, step.params, step), this.#canceled]);
      if (answer !== undefined) await this.update(textChunk("agent_message_chunk", JSON.stringify(answer)));
    } else if (step.sleep !== undefined) {
      await io.sleep(step.sleep, this.signal);
    } else if (step.hold) {
      await this.#canceled;
    } else if (step.child) {
      await io.startChild();
    } else if (step.exit !== undefined) {
      await this.#connection.flush();
      await io.exit(step.exit, step.mid_line ? HALF_A_LINE : "");
      return { error: "The agent has exited." };
    } else {
      for (let done = 0; done < (step.times ?? 1) && !this.signal.aborted; done++) await this.#writeLine(step);
    }
    return undefined;
  }

  async #writeLine(step: AcpStep): Promise<void> {
    const connection = this.#connection;
    const text = (step.say ?? step.think ?? step.write ?? step.log ?? "").repeat(step.repeat ?? 1);
    if (step.say !== undefined) await this.update(textChunk("agent_message_chunk", text), step);
    else if (step.think !== undefined) await this.update(textChunk("agent_thought_chunk", text), step);
    else if (step.update !== undefined) await this.update(step.update, step);
    else if (step.write !== undefined) await connection.send(text, step);
    else if (step.log !== undefined) await connection.io.log(`${text}\n`);
    else if (step.notify !== undefined)
      await connection.notify(step.notify, { sessionId: this.#sessionId, ...step.params }, step);
  }

  async #callTool(title: string, step: AcpStep): Promise<void> {
    const toolCallId = `call-${randomUUID().slice(0, 8)}`;
    const call = { toolCallId, title, kind: "other", rawInput: step.args };
    const report = (status: string): Promise<void> =>
      this.update({ sessionUpdate: "tool_call_update", toolCallId, status }, step);
    await this.update({ sessionUpdate: "tool_call", ...call, status: "pending" }, step);
    const allowed = !step.ask || (await Promise.race([this.askPermission(call, step), this.#canceled]));
    if (allowed) {
      await report("in_progress");
      await this.#connection.io.sleep(step.ms ?? 0, this.signal);
    }
    await report(allowed && !this.signal.aborted ? "completed" : "failed");
  }
}
