// A mark is a variable that a process passes on to all that it starts. It identifies a process that has lost its
// parent and left its process group, as the shell tools of coding agents do.

/** The variable of each kind of mark. They differ so that a process can belong to several process trees at once. */
export const MARK_VARIABLES = {
  /** One launch of an agent. The host sets it, and the next host can work out its value from the store. */
  launch: "TURNWIRE_LAUNCH_ID",
  /** What one SDK worker has started. The worker sets it, to clean up even if its host has died. */
  worker: "TURNWIRE_WORKER_ID",
  /** One command that a bridge has started. */
  command: "TURNWIRE_EXEC_ID",
  /** The git commands of every host on one state directory. */
  git: "TURNWIRE_GIT_ID",
} as const;

export interface Mark {
  kind: keyof typeof MARK_VARIABLES;
  id: string;
}

const isMark = ([name]: [string, unknown]): boolean => Object.values<string>(MARK_VARIABLES).includes(name);

/** The variable to add to the environment of a process that is to have the mark. */
export function markVariable({ kind, id }: Mark): Record<string, string> {
  return { [MARK_VARIABLES[kind]]: id };
}

/** The marks of this process, for a child that doesn't inherit its whole environment. */
export function ownMarks(): Record<string, string> {
  return Object.fromEntries(Object.entries(process.env).filter(isMark)) as Record<string, string>;
}

/** The environment for a process that must outlive the agent or the command that starts it. */
export function withoutMarks(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter((entry) => !isMark(entry)));
}
