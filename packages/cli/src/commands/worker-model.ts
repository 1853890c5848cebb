import { type Command, InvalidArgumentError, Option } from "commander";
import type { ModelFlags } from "../bridges/model.js";
import { append, parseWholeNumber } from "../flags.js";

export function defineWorkerModel(worker: Command): void {
  worker
    .command("model")
    .description("an agent loop on any OpenAI- or Anthropic-style endpoint")
    .requiredOption("--model <name>", "the model's name at the endpoint")
    .addOption(new Option("--api <style>", "the endpoint's style (default: openai)").choices(["openai", "anthropic"]))
    .option("--base-url <url>", "default: OPENAI_BASE_URL or ANTHROPIC_BASE_URL, or else that company's own")
    .option("--key-env <name>", "the variable that holds the key (default: OPENAI_API_KEY or ANTHROPIC_API_KEY)")
    .option("--instructions <text>", "the system prompt, unless the host gives a persona")
    .addOption(new Option("--instructions-file <file>", "the same, from a file").conflicts("instructions"))
    .option("--tools <module>", "a module whose default export is your own tools")
    .option("--mcp-config <file>", "a JSON file with mcpServers, whose tools the model gets")
    .option("--review <tool>", "ask a person before each call to this tool, or with * to any; repeatable", append)
    .option("--no-coordinator-tools", "don't let the model delegate or ask questions")
    .option("--max-calls <count>", "the most model calls in one turn (default: 100)", parseWholeNumber)
    .option("--retries <count>", "further attempts after a 429, a 5xx or no connection (default: 2)", parseWholeNumber)
    .option("--max-history <characters>", "how much of the earlier turns to keep (default: 400000)", parseWholeNumber)
    .option("--max-output-tokens <count>", "the most tokens in one answer", parseWholeNumber)
    .option("--temperature <number>", "default: the endpoint's", parseTemperature)
    .action(async (flags: ModelFlags) => (await import("../bridges/model.js")).workerModel(flags));
}

function parseTemperature(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError("Give a number from 0 up, such as 0.7.");
  return Number(text);
}
