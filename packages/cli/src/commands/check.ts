import type { ShellTool, ToolCall } from "@turnwire/conformance";
import { type Command, Option } from "commander";
import {
  addLaunchFlags,
  addProcessFlags,
  addReportFlags,
  addVerdictFlags,
  append,
  type LaunchFlags,
  parseDuration,
  parseShellTool,
  parseToolCall,
  parseWholeNumber,
  passEnvOption,
  type ReportFlags,
  type VerdictFlags,
} from "../base/flags.js";
import { interruptibly } from "../base/interrupt.js";
import { configFile } from "../config/file.js";
import { showProgress } from "../output/progress.js";

interface Flags extends ReportFlags, VerdictFlags, LaunchFlags {
  seed?: number;
  runs?: number;
  jobs?: number;
  timeBudget?: number;
  failFast?: boolean;
  scripts?: "scripted" | "model" | "none";
  prompt?: string[];
  /** This comes from the config file, and has no flag. */
  prompts?: string[];
  callTool?: ToolCall;
  shellTool?: ShellTool;
  authMethod?: string;
  model?: boolean;
  replayDir: string;
  config?: string;
}

const PLACEHOLDERS = `
In the command and in --env values, these are replaced: {agent_id} {transport} {inbox} {state_dir}
{max_turns} {lifetime_turns} {current_run_turns} {heartbeat_ms} {max_output_bytes} {max_output_lines}
{epoch}, and {model_url}, the address of a loopback model that acts out the kit's scripts.
The usual base URLs of OpenAI, Anthropic and Google lead there too, and your keys are replaced by placeholders.`;

const DRIVERS = `
A driver is a small program of yours that passes the kit's requests to your host. "turnwire schema driver-request"
lists them. To see a check pass: turnwire check host -- turnwire reference host`;

const ACP_CLIENT_PLACEHOLDERS = `
In the command and in --env values, these are replaced: {agent}, the agent's program, which takes no arguments;
{prompt}; and {workspace} and {state_dir}, two empty folders. Without {prompt}, the prompt is a line on standard input.
For example: turnwire check acp-client -- acpx --agent {agent} --cwd {workspace} --approve-all exec {prompt}`;

const ACP_AGENTS = `
The usual base URLs of OpenAI, Anthropic and Google lead to a loopback model, and your keys are replaced by placeholders.
In the command and in --env values, {model_url} is that model's address, and {state_dir} is an empty folder that lasts
as long as the check. To keep the agent from your own logins and sessions, add --env HOME={state_dir}.
In the arguments of --shell-tool, {command} stands for the command, as in 'run={"line":"{command}"}'.`;

/** The kit's function for each kind of subject. */
const CHECKS = {
  worker: "checkWorker",
  host: "checkHost",
  "acp-agent": "checkAcpAgent",
  "acp-client": "checkAcpClient",
} as const;

export function defineCheck(program: Command): void {
  const check = program.command("check").description("check a live subject");

  const worker = check
    .command("worker")
    .description("start a worker many times, and find the rules that it breaks")
    .argument("[command...]", "the worker's program and its arguments");
  addSearchFlags(worker, "100", "workers run at once (default: 4 for each core, 16 at most)")
    .addOption(
      new Option("--scripts <way>", "fail unless the worker meets scripts in this way").choices([
        "scripted",
        "model",
        "none",
      ]),
    )
    .option("--prompt <text>", "also send this prompt to the worker's own code; repeatable", append)
    .option("--call-tool <name[=json]>", "have the loopback model call this tool of the agent's", parseToolCall)
    .addOption(passEnvOption())
    .addHelpText("after", PLACEHOLDERS);
  addReportFlags(addVerdictFlags(addLaunchFlags(worker))).action(run("worker"));

  const host = check
    .command("host")
    .description("drive a host against puppet workers, and find the rules that it breaks")
    .argument("[command...]", "the driver's program and its arguments");
  addSearchFlags(host, "40", "drivers run at once (default: 3 for each core, 12 at most)")
    .addOption(passEnvOption())
    .addHelpText("after", DRIVERS);
  addLaunchFlags(host, "driver", "check this one alone (default: each that the driver declares)");
  addReportFlags(addVerdictFlags(host)).action(run("host"));

  const agent = check
    .command("acp-agent")
    .description("play the client and the model of an ACP agent, and find the rules that it breaks")
    .argument("[command...]", "the agent, with the arguments that start its ACP mode");
  addSearchFlags(agent, "20", "agents run at once (default: 2 for each core, 8 at most)")
    .option("--shell-tool <name[=json]>", "the model's tool for commands (default: it is found)", parseShellTool)
    .option("--auth-method <id>", "log in with this of the agent's authMethods after each start")
    .option("--no-model", "check an agent that can't call the loopback model; many rules stay unknown")
    .addOption(passEnvOption())
    .addHelpText("after", ACP_AGENTS);
  addReportFlags(addVerdictFlags(addProcessFlags(agent, "agent")), "15s").action(run("acp-agent"));

  const acpClient = check
    .command("acp-client")
    .description("play the agent for a client of the Agent Client Protocol, and find the rules that it breaks")
    .argument("[command...]", "a command that starts {agent}, sends it one prompt and exits");
  addSearchFlags(acpClient, "20", "clients run at once (default: 3 for each core, 12 at most)")
    .addOption(passEnvOption())
    .addHelpText("after", ACP_CLIENT_PLACEHOLDERS);
  addReportFlags(addVerdictFlags(addProcessFlags(acpClient, "client"))).action(run("acp-client"));
}

function addSearchFlags(command: Command, runs: string, jobs: string): Command {
  return command
    .usage("[options] -- <command...>")
    .option("--seed <number>", "repeat the sequences of an earlier check", parseWholeNumber)
    .option("--runs <number>", `how many sequences to generate (default: ${runs})`, parseWholeNumber)
    .option(
      "--time-budget <duration>",
      "start no further scenario after this time (default: run them all)",
      parseDuration,
    )
    .option("--fail-fast", "stop at the first violation that fails the check")
    .option("--jobs <number>", `how many ${jobs}`, parseWholeNumber)
    .option("--replay-dir <folder>", "where failures are saved", ".turnwire/replays");
}

function run(side: keyof typeof CHECKS): (command: string[], flags: Flags) => Promise<void> {
  return (command, flags) =>
    interruptibly(async (signal) => {
      const [kit, { deliverReport, filesOf }] = await Promise.all([
        import("@turnwire/conformance"),
        import("../output/reports.js"),
      ]);
      const progress = showProgress(flags.format, side);
      const options = {
        ...flags,
        prompts: flags.prompt ?? flags.prompts,
        command,
        timeoutMs: flags.timeout,
        timeBudgetMs: flags.timeBudget,
        signal,
        onProgress: progress.update,
      };
      await deliverReport(flags, [flags.baseline, configFile(flags.config), ...filesOf(command, flags.cwd)], () =>
        kit[CHECKS[side]](options).finally(progress.clear),
      );
    });
}
