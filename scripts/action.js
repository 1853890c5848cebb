// The step of action.yml that judges. It runs the command line in this process, so a job's cancel reaches the kit.
import { appendFileSync, cpSync, existsSync, mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { split } from "shlex";

const FILES = { html: "report.html", json: "report.json", junit: "junit.xml", badge: "badge.svg" };
const EXAMPLE = 'such as "check worker -- node worker.js"';
const { TURNWIRE_ACTION_ARGS = "", TURNWIRE_ACTION_UPLOAD = "", RUNNER_TEMP, GITHUB_OUTPUT } = process.env;

/**
 * @param {string} message
 * @returns {never}
 */
function refuse(message) {
  console.log(`::error title=turnwire::${message}`);
  process.exit(2);
}

/**
 * @param {string} text
 * @returns {string[]}
 */
function wordsOf(text) {
  try {
    return split(text);
  } catch {
    return refuse("The input args has a quote that is not closed, or ends in a backslash.");
  }
}

/**
 * @param {string} folder
 * @param {boolean} upload
 * @returns {void}
 */
function handOver(folder, upload) {
  const file = join(folder, FILES.json);
  if (!existsSync(file)) {
    console.log("::error title=turnwire::Nothing could be judged. The step's log says why.");
    // A gate must not pass without a verdict.
    process.exitCode ||= 2;
    return;
  }
  /** @type {{ verdict: string, rules: { replay?: string }[] }} */
  const { verdict, rules } = JSON.parse(readFileSync(file, "utf8"));
  for (const { replay } of rules) {
    if (replay !== undefined && existsSync(replay)) cpSync(replay, join(folder, "replays", basename(replay)));
  }
  // Two artifacts of one run can't share a name, and the folder's is random.
  const outputs = [`verdict=${verdict}`, `reports=${folder}`, `artifact=${upload ? basename(folder) : ""}`];
  if (GITHUB_OUTPUT) appendFileSync(GITHUB_OUTPUT, `${outputs.join("\n")}\n`);
}

if (!/^(true|false)$/i.test(TURNWIRE_ACTION_UPLOAD)) refuse('The input upload must be "true" or "false".');
const words = wordsOf(TURNWIRE_ACTION_ARGS);
if (words[0] === "turnwire") words.shift();
const command = words.splice(0, words[0] === "check" ? 2 : 1);
if (
  !["check worker", "check host", "check acp-agent", "check acp-client", "lint", "replay"].includes(command.join(" "))
)
  refuse(`The input args must begin with check and a kind of subject, or with lint or replay, ${EXAMPLE}.`);

const folder = mkdtempSync(join(RUNNER_TEMP || tmpdir(), `turnwire-${command.join("-")}-`));
const reports = Object.entries(FILES).map(([format, name]) => `--report=${format}=${join(folder, name)}`);
process.argv.splice(2, Number.POSITIVE_INFINITY, ...command, "--format=github", ...reports, ...words);
process.once("exit", () => handOver(folder, TURNWIRE_ACTION_UPLOAD.toLowerCase() === "true"));
await import(new URL("../packages/cli/bin/turnwire.js", import.meta.url).href);
