// Where the prompt goes. Wherever that is, it stays text.
import { HostError, quote } from "../../api/errors.js";

const PLACEHOLDER = "{prompt}";
/** A whole argument, or the value of a long option. */
const PLACE = /^(?:--[\w.-]+=)?\{prompt\}$/;
const SHELL = /(?:^|[\\/])(?:(?:ba|da|a|k|z|c|tc|fi)?sh|cmd|powershell|pwsh)(?:\.exe)?$/i;
const SCRIPT_FLAG = /^(?:-[a-z]*c[a-z]*|--?command|\/[ck])$/i;
const MEND = `Leave ${PLACEHOLDER} out, and the command gets the prompt on its standard input.`;

/** What to start for one prompt. */
export interface Invocation {
  program: string;
  args: string[];
  /** Undefined if the prompt is among the arguments. */
  input: string | undefined;
}

/** Refuses a command in which a prompt would be code. */
export function checkCommand(command: readonly string[]): void {
  const refuse = (message: string): never => {
    throw new HostError("invalid_argument", message);
  };
  if (!Array.isArray(command) || !command[0] || command.some((word) => typeof word !== "string")) {
    refuse("The command must be a program and its arguments.");
  }
  for (const [at, word] of command.entries()) {
    if (!word.includes(PLACEHOLDER)) continue;
    if (at === 0) refuse(`${PLACEHOLDER} can't be the program.`);
    if (!PLACE.test(word)) {
      refuse(`${PLACEHOLDER} must be a whole argument, or follow --option=, but it is inside ${quote(word)}. ${MEND}`);
    }
    if (isScript(command.slice(0, at))) refuse(`A shell would run ${PLACEHOLDER} as its script. ${MEND}`);
  }
}

/** Whether the word after these is a shell's script: nothing but options has come since the shell, and one is -c. */
function isScript(before: readonly string[]): boolean {
  const shell = before.findLastIndex((word) => SHELL.test(word));
  const flag = before.findIndex((word, at) => at > shell && SCRIPT_FLAG.test(word));
  return shell !== -1 && flag !== -1 && before.slice(flag).every((word) => /^[-/]/.test(word));
}

/** Throws if the prompt can't be an argument. */
export function invocationOf([program = "", ...words]: readonly string[], prompt: string): Invocation {
  if (!words.some((word) => PLACE.test(word))) return { program, args: words, input: prompt };
  if (prompt.includes("\0")) throw new Error(`The prompt has a NUL character, which no argument can hold. ${MEND}`);
  const whole = words.indexOf(PLACEHOLDER);
  if (prompt.startsWith("-") && whole !== -1 && !words.slice(0, whole).includes("--")) {
    throw new Error(
      `The prompt begins with "-", so the command would take it for an option. Put -- before ${PLACEHOLDER}, or write --option=${PLACEHOLDER}.`,
    );
  }
  const args = words.map((word) => (PLACE.test(word) ? word.slice(0, -PLACEHOLDER.length) + prompt : word));
  return { program, args, input: undefined };
}

export const TOO_LONG = `the prompt is too long for an argument. ${MEND}`;
