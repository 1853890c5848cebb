// The text of a resumable turn, where its steps overlap.
//
// A save normally settles all text before it, and a resumed turn doesn't send that again. But a step that has said
// something and is still running may be cut off, and say something else the second time. So while there is such a step,
// each save is provisional, and its entry has the text. A resumed turn sends that text again, without the part that a
// cut-off step doesn't repeat, and the host drops what it already has.

/** A piece of text, with the key of the step that has said it. The key is empty for text outside any step. */
export type Piece = [key: string, text: string];

/** What an earlier run of a cut-off step has said. */
interface EarlierRun {
  /** The part that the new run has yet to say. */
  expected: string;
  /** How much the new run has said again that has not been sent yet. */
  repeated: number;
}

/** Each method that returns a string returns the text to send now. */
export class StepText {
  /** The length of what was sent since the last save. */
  units = 0;
  #sent: Piece[] = [];
  readonly #speaking = new Set<string>();
  /** The earlier worker's provisional text that has not been sent again, with the next piece last. */
  #backlog: Piece[] = [];
  readonly #cutOff = new Map<string, EarlierRun>();

  /** What was sent since the last save. It is undefined unless a step that is still running has said something. */
  get unsettled(): Piece[] | undefined {
    return this.#speaking.size > 0 ? this.#sent : undefined;
  }

  restore(pieces: Piece[], isStored: (key: string) => boolean): string {
    for (const [key, text] of pieces) {
      if (key === "" || isStored(key)) continue;
      this.#cutOff.set(key, { expected: (this.#cutOff.get(key)?.expected ?? "") + text, repeated: 0 });
    }
    this.#backlog = pieces.toReversed();
    return this.#sendRepeated();
  }

  /** `comesLater` says whether a stored step has yet to be reached, so that its text must follow this one. */
  say(key: string, text: string, comesLater: (key: string) => boolean): string {
    if (key !== "") this.#speaking.add(key);
    const earlier = this.#cutOff.get(key);
    let known = 0;
    if (earlier?.expected.startsWith(text.slice(0, earlier.expected.length))) {
      known = Math.min(text.length, earlier.expected.length);
      earlier.expected = earlier.expected.slice(known);
      earlier.repeated += known;
    }
    if (known === text.length) return this.#sendRepeated();
    return this.flush(comesLater) + this.#send(key, text.slice(known));
  }

  endStep(key: string): void {
    this.#speaking.delete(key);
  }

  /** Stops waiting for the cut-off steps to repeat their text, and sends the rest of the backlog. */
  flush(comesLater: (key: string) => boolean = () => false): string {
    if (this.#backlog.length === 0) return "";
    let sent = "";
    for (const piece of this.#backlog.splice(0).reverse()) {
      if (comesLater(piece[0])) this.#backlog.push(piece);
      else sent += this.#sendConfirmed(piece);
    }
    this.#backlog.reverse();
    this.#cutOff.clear();
    return sent;
  }

  markSaved(): void {
    this.#sent = [];
    this.units = 0;
  }

  /** Sends the backlog up to the first text that a cut-off step has not said again. */
  #sendRepeated(): string {
    let sent = "";
    for (let piece = this.#backlog.pop(); piece !== undefined; piece = this.#backlog.pop()) {
      const [key, text] = piece;
      const part = this.#sendConfirmed(piece);
      sent += part;
      if (part.length === text.length) continue;
      this.#backlog.push([key, text.slice(part.length)]);
      break;
    }
    return sent;
  }

  #sendConfirmed([key, text]: Piece): string {
    const earlier = this.#cutOff.get(key);
    if (earlier === undefined) return this.#send(key, text);
    const part = text.slice(0, earlier.repeated);
    earlier.repeated -= part.length;
    return this.#send(key, part);
  }

  #send(key: string, text: string): string {
    const last = this.#sent.at(-1);
    if (last?.[0] === key) last[1] += text;
    else if (text !== "") this.#sent.push([key, text]);
    this.units += text.length;
    return text;
  }
}
