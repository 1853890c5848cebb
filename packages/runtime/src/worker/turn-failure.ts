/** Fails a turn with a code of its own. Any other error gives `turn_failed`, since its `code` means something else. */
export class TurnFailure extends Error {
  override readonly name = "TurnFailure";
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}
