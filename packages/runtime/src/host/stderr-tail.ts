/** This many characters are enough for a stack trace. */
const TAIL_UNITS = 4096;

/** Keeps the end of a program's standard error. */
export class StderrTail {
  #tail = "";

  get tail(): string {
    return this.#tail.toWellFormed();
  }

  /** Returns the text that it was given. */
  add(text: string): string {
    this.#tail = (this.#tail + text.slice(-TAIL_UNITS)).slice(-TAIL_UNITS);
    return text;
  }
}
