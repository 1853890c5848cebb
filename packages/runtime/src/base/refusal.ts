/** A request or a tool call that was refused. The message is fit for a model. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

/** A model that is denied a tool tends to try again, or to hand the job to another agent. */
export function denial(tool: string, bindsDescendants: boolean): string {
  const name = JSON.stringify(tool);
  return bindsDescendants
    ? `The tool ${name} is denied to this agent and to every agent below it. A retry won't help, and neither will delegating. Go on without it.`
    : `The tool ${name} is disabled for this agent. A retry won't help. Go on without it, or delegate that work.`;
}
