// What every side is asked, and what it must answer. The sides are plain JavaScript, so that no compiler is in them.
import { spawn } from "node:child_process";
import { fileURLToPath } from "node:url";

/**
 * One way to give a prompt to an agent. `lane` says which agent.
 * @typedef {object} Side
 * @property {(prompt: string, lane: number) => Promise<string | undefined>} ask Resolves to the answer.
 * @property {(prompt: string) => Promise<string>} [listen] Resolves to all the text that was streamed.
 * @property {() => unknown} close
 */

/**
 * @typedef {object} Setting
 * @property {number} [lanes] Agents that work at once.
 * @property {string} [folder] Where to store. Without it, nothing is durable.
 * @property {number} [port] That of Redis or PostgreSQL.
 * @property {number} [workers] BullMQ's, which share the lanes.
 * @property {string} [variant] Its meaning is the side's own.
 * @property {number} [maxLogBytes]
 * @property {string[]} [command] Starts a worker in place of the side's own.
 */

export const PROMPT = "Review the diff, and say what is wrong with it.";
export const ANSWER = "Nothing is wrong with it.";

export const STEPS_OF_A_TURN = 100;

/**
 * Comes to the answer in steps, one after the other.
 * @param {(name: string, run: () => Promise<string>) => Promise<string>} step
 */
export async function inSteps(step) {
  let answer = "";
  for (let done = 0; done < STEPS_OF_A_TURN; done++) answer = await step("think", async () => ANSWER);
  return answer;
}

const STREAM = "Stream ";
/** They differ, so that a delta which is lost or out of order shows. */
const WORDS = Array.from({ length: 1000 }, (_, index) => `word${index} `);

export const promptToStream = (/** @type {number} */ deltas) => `${STREAM}${deltas}`;
export const deltaAt = (/** @type {number} */ index) => WORDS[index % WORDS.length] ?? "";

/** How many deltas a prompt asks for. With 0, it asks for the answer. */
export function deltasOf(/** @type {string} */ prompt) {
  return prompt.startsWith(STREAM) ? Number(prompt.slice(STREAM.length)) : 0;
}

/**
 * The arguments of Node for a program in this folder. It is profiled if this process is.
 * @param {string} file
 * @param {string[]} args
 */
export function nodeArguments(file, ...args) {
  return [...process.execArgv, fileURLToPath(new URL(file, import.meta.url)), ...args];
}

/**
 * @param {string} file
 * @param {string[]} args
 */
export function startWorker(file, ...args) {
  return startCommand([process.execPath, ...nodeArguments(file, ...args)]);
}

/** @param {string[]} command */
export function startCommand([program = "", ...args]) {
  return spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
}
