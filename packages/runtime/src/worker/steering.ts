/** A turn that doesn't look at its steers must not let them fill the memory. */
const MAX_WAITING = 1000;
const MAX_WAITING_UNITS = 32 * 1024 * 1024;
/** An id that was forgotten could be taken twice, so a turn with no room for another one takes no more steers. */
const MAX_SEEN = 100_000;
const MAX_SEEN_UNITS = 16 * 1024 * 1024;

const WITHDRAWN = "The turn waits for its tasks, and takes no notice meanwhile.";

/** Receives whether each steering message was taken or rejected. */
export interface SteerAnswers {
  taken(commandId: string): void;
  rejected(commandId: string, why: string): void;
}

/** A steering message that the turn takes. */
export interface Steer {
  id: string;
  text: string;
}

/** Is told of steers before the host learns that they were taken. */
type OnTaking = (steers: Steer[]) => void;

/** The steering messages of one turn. Each is answered once. */
export class Steering {
  readonly #answers: SteerAnswers;
  readonly #seen = new Set<string>();
  #waiting: { id: string; text: string; notice: boolean }[] = [];
  readonly #waitingReaders: { resolve(text: string | undefined): void; onTaking?: OnTaking }[] = [];
  #units = 0;
  #seenUnits = 0;
  #closed = false;

  constructor(answers: SteerAnswers) {
    this.#answers = answers;
  }

  /**
   * Queues a steering message. A `notice` of task outcomes is rejected while the turn `waits` for tasks, since the wait
   * returns them.
   */
  offer(id: string, text: string, notice: boolean, waits: boolean): void {
    if (this.#seen.has(id)) return;
    if (this.#closed) {
      this.#answers.rejected(id, "The turn is ending.");
    } else if (notice && waits) {
      this.#answers.rejected(id, WITHDRAWN);
    } else if (this.#waiting.length >= MAX_WAITING || this.#units + text.length > MAX_WAITING_UNITS) {
      this.#answers.rejected(id, "Too many steers are waiting for the turn to take them.");
    } else if (this.#seen.size >= MAX_SEEN || this.#seenUnits + id.length > MAX_SEEN_UNITS) {
      this.#answers.rejected(id, "This turn has had too many steers.");
    } else {
      this.#seen.add(id);
      this.#seenUnits += id.length;
      this.#waiting.push({ id, text, notice });
      this.#units += text.length;
      const reader = this.#waitingReaders.shift();
      reader?.resolve(this.#take(1, reader.onTaking)[0]);
    }
  }

  /** Whether the turn is waiting for a steer. */
  get hasReader(): boolean {
    return this.#waitingReaders.length > 0;
  }

  take(onTaking?: OnTaking): string[] {
    return this.#take(this.#waiting.length, onTaking);
  }

  /** Confirms steers that an earlier worker of this turn took, and doesn't take them again. */
  confirm(steers: Steer[]): void {
    const ids = new Set(steers.map(({ id }) => id));
    this.#waiting = this.#waiting.filter(({ id }) => !ids.has(id));
    this.#units = this.#waiting.reduce((units, { text }) => units + text.length, 0);
    for (const id of ids) {
      this.#seen.add(id);
      this.#answers.taken(id);
    }
  }

  /** Resolves to undefined once the turn is canceled or over. */
  next(onTaking?: OnTaking): Promise<string | undefined> {
    if (this.#closed || this.#waiting.length > 0) return Promise.resolve(this.#take(1, onTaking)[0]);
    return new Promise((resolve) => this.#waitingReaders.push({ resolve, onTaking }));
  }

  withdrawNotices(): void {
    for (const { id, text, notice } of this.#waiting) {
      if (!notice) continue;
      this.#units -= text.length;
      // The notice has had no effect, so the host may send it again under the same id.
      this.#seen.delete(id);
      this.#seenUnits -= id.length;
      this.#answers.rejected(id, WITHDRAWN);
    }
    this.#waiting = this.#waiting.filter(({ notice }) => !notice);
  }

  close(): void {
    this.#closed = true;
    for (const { id } of this.#waiting.splice(0)) this.#answers.rejected(id, "The turn ended without taking it.");
    for (const reader of this.#waitingReaders.splice(0)) reader.resolve(undefined);
  }

  #take(count: number, onTaking: OnTaking | undefined): string[] {
    const steers = this.#waiting.splice(0, count).map(({ id, text }) => ({ id, text }));
    if (steers.length > 0) onTaking?.(steers);
    for (const { id, text } of steers) {
      this.#units -= text.length;
      this.#answers.taken(id);
    }
    return steers.map(({ text }) => text);
  }
}
