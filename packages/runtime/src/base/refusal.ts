/** The error for a request or a tool call that was refused. Its message is written for a model to read. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/**
 * Returns the message for a denied tool. It says that a retry won't help, because models tend to retry or to delegate
 * the call.
 */
export function denial(tool: string, bindsDescendants: boolean): string {
  const name = JSON.stringify(tool);
  return bindsDescendants
    ? `The tool ${name} is denied to this agent and to every agent below it. A retry won't help, and neither will delegating. Go on without it.`
    : `The tool ${name} is disabled for this agent. A retry won't help. Go on without it, or delegate that work.`;
}
