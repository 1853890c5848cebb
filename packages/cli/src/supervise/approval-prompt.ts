import { createInterface } from "node:readline";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { InputError } from "@turnwire/conformance/internal";
import type { Approval, Decision, Host } from "@turnwire/runtime";
import { printNotice } from "../output/text.js";
import { describeApproval, howToAnswer } from "./approval-text.js";
import { choiceOf, decisionOf, hintFor } from "./choice.js";
import { hasCode } from "./host-access.js";

const TYPED_AHEAD_MS = 50;

/** Puts the requests of one tree to whoever runs the command: as a prompt on a terminal, and otherwise as a remark. */
export class ApprovalPrompt {
  readonly #host: Host;
  readonly #agentId: string;
  readonly #autoApprove: boolean;
  readonly #seen = new Set<string>();
  #open: { id: string; controller: AbortController } | undefined;
  #work = Promise.resolve();
  #interactive = process.stdin.isTTY && process.stderr.isTTY && !process.stdin.readableEnded;
  #closed = false;

  constructor(host: Host, agentId: string, autoApprove: boolean) {
    this.#host = host;
    this.#agentId = agentId;
    this.#autoApprove = autoApprove;
  }

  /** Takes the requests one at a time, while the caller goes on streaming. */
  look(): void {
    this.#work = this.#work
      .then(() => this.#takeAll())
      .catch((error: Error) => (hasCode(error, "host_closed") ? undefined : printNotice(error.message)));
  }

  settled(approvalId: string): void {
    if (this.#open?.id === approvalId) this.#open.controller.abort();
  }

  close(): void {
    this.#closed = true;
    this.#open?.controller.abort();
  }

  async #takeAll(): Promise<void> {
    for (;;) {
      const pending = await this.#host.approvals({ agentId: this.#agentId });
      const approval = pending.find(({ id }) => !this.#seen.has(id));
      if (approval === undefined || this.#closed) return;
      const { id, request, paused } = approval;
      this.#seen.add(id);
      process.stderr.write(`\n${describeApproval(approval)}`);
      try {
        if (this.#autoApprove && !paused && request.kind !== "user_question") {
          printNotice("It is approved, as every request is.");
          await this.#host.decide(id, decisionOf(request, {}));
        } else if (this.#autoApprove && !paused && request.kind === "user_question" && !this.#interactive) {
          printNotice("Nobody is here to answer it, and the agent is told so.");
          await this.#host.decide(id, unanswered(request));
        } else if (!this.#interactive || !(await this.#ask(approval))) {
          printNotice(`It waits for an answer: ${howToAnswer(approval)}`);
        }
      } catch (error) {
        // Someone else has decided the request first.
        if (!hasCode(error, "unknown_approval")) throw error;
      }
    }
  }

  /** Resolves to false if the request is still pending. */
  async #ask({ id, request }: Approval): Promise<boolean> {
    const controller = new AbortController();
    this.#open = { id, controller };
    // The terminal keeps its own line editing, and Ctrl-C stays a signal.
    const lines = createInterface({ input: process.stdin, terminal: false, signal: controller.signal });
    const prompt = (): void => void process.stderr.write(`[${hintFor(request)}] `);
    let isOpen = true;
    lines.once("close", () => {
      isOpen = false;
    });
    try {
      // What was typed before the request was shown is read now, and is no answer to it.
      await sleep(TYPED_AHEAD_MS).then(() => nextTurn());
      prompt();
      for await (const line of isOpen ? lines : []) {
        try {
          const choice = choiceOf(request, line);
          if (choice !== undefined) {
            this.#open = undefined;
            await this.#host.decide(id, decisionOf(request, choice));
            return choice.pause === undefined;
          }
        } catch (error) {
          if (!(error instanceof InputError || hasCode(error, "invalid_decision"))) throw error;
          this.#open = { id, controller };
          printNotice((error as Error).message);
        }
        prompt();
      }
      process.stderr.write("\n");
      if (!controller.signal.aborted) this.#interactive = false;
      else if (!this.#closed) printNotice(`${id} was settled elsewhere.`);
      return controller.signal.aborted;
    } finally {
      this.#open = undefined;
      lines.close();
    }
  }
}

/** An option is never chosen in a person's name, so a question that takes no free text ends its turn. */
function unanswered({ questionId, freeText = true }: Approval["request"] & { kind: "user_question" }): Decision {
  const reason = "This run is unattended, so nobody can answer.";
  if (!freeText) return { action: "abort", reason };
  return { action: "answer_question", questionId, text: `${reason} Use your best judgment, and say what you assumed.` };
}
