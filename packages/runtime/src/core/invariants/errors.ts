/** One check that was found violated. */
export interface InvariantViolation {
  id: string;
  detail: string;
}

/** Thrown by `assert` and `assertOne`. `id` and `detail` are those of the first of the `violations`. */
export class InvariantViolationError extends Error {
  override readonly name = "InvariantViolationError";
  readonly id: string;
  readonly detail: string;
  readonly violations: readonly InvariantViolation[];

  constructor(violations: readonly [InvariantViolation, ...InvariantViolation[]]) {
    super(`Violated ${violations.map(({ id, detail }) => `${id}: ${detail}`).join("\n")}`);
    this.id = violations[0].id;
    this.detail = violations[0].detail;
    this.violations = violations;
  }
}

/** Thrown by `register` for an id that is taken. */
export class DuplicateInvariantError extends Error {
  override readonly name = "DuplicateInvariantError";
  readonly id: string;

  constructor(id: string) {
    super(`The invariant ${id} is already registered. Choose another name.`);
    this.id = id;
  }
}

/** Thrown by `evaluateOne` and `assertOne` for an id that was never registered. */
export class UnknownInvariantError extends Error {
  override readonly name = "UnknownInvariantError";
  readonly id: string;

  constructor(id: string) {
    super(`There is no invariant ${id}. Register it first, or take an id from list().`);
    this.id = id;
  }
}
