/** How to start the program under test. */
export interface SubjectCommand {
  readonly command: readonly string[];
  readonly cwd: string | undefined;
  readonly env: Readonly<Record<string, string>>;
  /** The variables that the program inherits as they are, even if they hold a secret. */
  readonly passEnv: readonly string[];
}

/** Puts values in place of `{name}` in a command and its variables. No shell is involved, and other braces stay. */
export function withPlaceholders(
  { command, env }: Pick<SubjectCommand, "command" | "env">,
  values: object,
): { argv: string[]; env: Record<string, string> } {
  const known = new Map<string, unknown>(Object.entries(values));
  const fill = (text: string): string =>
    text.replace(/\{([a-z_]+)\}/g, (whole, name: string) => String(known.get(name) ?? whole));
  return {
    argv: command.map(fill),
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, fill(value)])),
  };
}
