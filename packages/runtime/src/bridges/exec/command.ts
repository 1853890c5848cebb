// Passes a prompt to a command, on standard input or as an argument, so that no shell ever runs it as code.
import { HostError, quote } from "../../base/errors.js";

const PLACEHOLDER = "{prompt}";
/** A whole argument, or the value of a long option. */
const PLACE = /^(?:--[\w.-]+=)?\{prompt\}$/;
const SHELL = /^(?:(?:ba|da|a|k|mk|z|c|tc|fi)?sh|su)$/;
const SCRIPT_FLAG = /^(?:-[a-z]*c[a-z]*|--(?:init-)?command)$/i;
/** A shell's options whose value is the next word, as in `-o pipefail`. */
const VALUE_FLAG = /^(?:[-+][a-z]*o|--rcfile|--init-file)$/i;
const FIX = `Leave ${PLACEHOLDER} out, and the command gets the prompt on its standard input.`;

/** What to start for one prompt. */
export interface Invocation {
  program: string;
  args: string[];
  /** The text for standard input. It is undefined if the prompt is among the arguments. */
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
      refuse(`${PLACEHOLDER} must be a whole argument, or follow --option=, but it is inside ${quote(word)}. ${FIX}`);
    }
    const before = command.slice(0, at);
    if (isScript(before, word)) refuse(`A shell would run ${PLACEHOLDER} as its script. ${FIX}`);
    const joiner = before.find((each, index) => joinsArguments(nameOf(each), before.slice(index + 1)));
    if (joiner !== undefined) {
      refuse(`${quote(joiner)} joins its arguments into a script, so a shell would run ${PLACEHOLDER}. ${FIX}`);
    }
  }
}

function nameOf(program: string): string {
  return program.replace(/^.*[\\/]|\.exe$/gi, "").toLowerCase();
}

/** Whether `word` is a shell's script: a -c has come since the shell, and nothing but options since that. */
function isScript(before: readonly string[], word: string): boolean {
  const shell = before.findLastIndex((each) => SHELL.test(nameOf(each)));
  if (shell === -1) return false;
  const words = before.slice(shell + 1);
  // As in `fish --command={prompt}`. After a script file, that is an option of the script's.
  const inline = word.split("=")[0] ?? "";
  const flag = words.findIndex((each) => SCRIPT_FLAG.test(each));
  if (flag === -1 && !SCRIPT_FLAG.test(inline)) return false;
  return words.every((each, at) => at < flag || /^[-+]/.test(each) || VALUE_FLAG.test(words[at - 1] ?? ""));
}

/** Whether all that follows these arguments of a program is parsed again by a shell, however it was quoted. */
function joinsArguments(name: string, args: readonly string[]): boolean {
  const has = (flag: RegExp): boolean => args.some((each) => flag.test(each));
  if (name === "cmd") return has(/^\/[ck]/i);
  if (name === "pwsh") return has(/^--?c(?:ommand)?$/i) && !has(/^--?f(?:ile)?$/i);
  if (name === "powershell") return !has(/^-f(?:ile)?$/i);
  return name === "ssh" && args.length > 0;
}

/** Throws if the prompt can't be an argument. */
export function invocationOf([program = "", ...words]: readonly string[], prompt: string): Invocation {
  if (!words.some((word) => PLACE.test(word))) return { program, args: words, input: prompt };
  if (prompt.includes("\0")) throw new Error(`The prompt has a NUL character, which no argument can hold. ${FIX}`);
  const whole = words.indexOf(PLACEHOLDER);
  if (prompt.startsWith("-") && whole !== -1 && !words.slice(0, whole).includes("--")) {
    throw new Error(
      `The prompt begins with "-", so the command would take it for an option. Put -- before ${PLACEHOLDER}, or write --option=${PLACEHOLDER}.`,
    );
  }
  const args = words.map((word) => (PLACE.test(word) ? word.slice(0, -PLACEHOLDER.length) + prompt : word));
  return { program, args, input: undefined };
}

export const TOO_LONG = `the prompt is too long for an argument. ${FIX}`;
