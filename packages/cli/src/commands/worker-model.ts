import { type Command, InvalidArgumentError, Option } from "commander";
import { append, parseWholeNumber } from "../base/flags.js";
import type { ModelFlags } from "../bridges/model.js";

export function defineWorkerModel(worker: Command): void {
  worker
    .command("model")
    .description("run an agent loop on any endpoint in the style of OpenAI, Anthropic or Google")
    .requiredOption("--model <name>", "the model's name at the endpoint")
    .addOption(
      new Option("--api <style>", "the endpoint's API (default: openai, which is chat completions)").choices([
        "openai",
        "openai-responses",
        "anthropic",
        "google",
      ]),
    )
    .option(
      "--base-url <url>",
      "default: OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL, or else that company's own",
    )
    .option(
      "--key-env <name>",
      "the variable that holds the key (default: OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY)",
    )
    .option("--instructions <text>", "the system prompt, to which a persona is added")
    .addOption(new Option("--instructions-file <file>", "read the system prompt from a file").conflicts("instructions"))
    .option("--tools <module>", "a module whose default export is your own tools")
    .option("--mcp-config <file>", "a JSON file with mcpServers, whose tools the model gets")
    .option("--review <tool>", "ask a person before each call to this tool, or with * to any; repeatable", append)
    .option("--no-coordinator-tools", "don't let the model delegate or ask questions")
    .option("--max-calls <count>", "the most model calls in one turn (default: 100)", parseWholeNumber)
    .option(
      "--retries <count>",
      "how often to retry after a 429, a 5xx or no connection (default: for two minutes)",
      parseWholeNumber,
    )
    .option("--max-history <characters>", "past this, older turns are summarised (default: 400000)", parseWholeNumber)
    .option("--no-prompt-caching", "don't ask Anthropic to cache the prompt")
    .option("--max-output-tokens <count>", "the most tokens in one answer", parseWholeNumber)
    .option("--temperature <number>", "default: the endpoint's", parseTemperature)
    .action(async (flags: ModelFlags) => (await import("../bridges/model.js")).workerModel(flags));
}

function parseTemperature(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError("Give a number from 0 up, such as 0.7.");
  return Number(text);
}
