import type { Fields } from "../../../../base/json.js";
import type { EventWriter } from "./writer.js";

const STEP = { name: "first", result: [1, 2.5, null, "é€😀"] };
const USAGE = { input_tokens: 3, output_tokens: 4 };

/** The part of a held turn that comes before its hold, when its start has `resume`. */
export class TurnSteps {
  /** Whether an earlier worker has acknowledged the turn. */
  readonly isResumed: boolean;
  readonly #writer: EventWriter;
  readonly #steps: number;
  #open: { id: string; answered(): void } | undefined;
  #abandoned = false;

  constructor(writer: EventWriter, { count, steps }: Fields) {
    this.#writer = writer;
    this.isResumed = Number(count) > 0;
    this.#steps = Number(steps) || 0;
  }

  /** Says a text, saves a step and says more, or goes on from that step. Resolves to what this worker has said. */
  async play(turnId: string): Promise<string[]> {
    const said: string[] = [];
    const say = (delta: string): Promise<void> => {
      said.push(delta);
      return this.#writer.write([this.#writer.event("message.delta", { turn_id: turnId, delta })]);
    };
    if (this.#steps > 0) await this.#ask(turnId, "step.list", { from: 0 });
    else {
      await say("One. ");
      await this.#ask(turnId, "step.save", { index: 0, value: STEP, usage: USAGE });
      await this.#ask(turnId, "step.save", { index: 0, value: "This index is taken." });
    }
    await say("Two. ");
    if (this.#steps < 2)
      await this.#ask(turnId, "step.save", { index: 1, value: null, provisional: true, usage: USAGE });
    // The host must let the new text take the place of the old.
    await say(this.isResumed ? "Three." : "Four?");
    return said;
  }

  onReply({ request_id: id }: Fields): void {
    if (id === this.#open?.id) this.#open?.answered();
  }

  /** Ends the wait for a reply, since a host needn't answer a turn that it has canceled. */
  abandon(): void {
    this.#abandoned = true;
    this.#open?.answered();
  }

  async #ask(turnId: string, type: string, payload: object): Promise<void> {
    if (this.#abandoned) return;
    const id = this.#writer.newId("r");
    await new Promise<void>((answered) => {
      this.#open = { id, answered };
      void this.#writer.write([this.#writer.event(type, payload, { message_id: id, turn_id: turnId })]);
    });
  }
}
