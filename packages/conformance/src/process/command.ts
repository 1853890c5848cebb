/** How to start the program under test. */
export interface SubjectCommand {
  readonly command: readonly string[];
  readonly cwd: string | undefined;
  readonly env: Readonly<Record<string, string>>;
  /** The variables that the program inherits as they are, even if they hold a secret. */
  readonly passEnv: readonly string[];
}
