import * as z from "zod";
import { parse, strict } from "../../base/parse.js";
import type { Tool } from "../../delegation/delegation.js";

/** A language model from one of the AI SDK's providers, such as `openai("gpt-6-sol")`. */
export interface ProviderModel {
  readonly specificationVersion: string;
  readonly modelId: string;
  doStream(options: never): PromiseLike<unknown>;
}

/** What a tool is given beside its input. */
export interface ToolContext {
  /** The model's own id for the call. */
  id: string;
  /** Aborted when the turn is canceled. */
  signal: AbortSignal;
  /** The agent's directory. Resolve paths against it, because an in-process agent shares the host's own. */
  cwd: string;
  /** Tells whoever watches the turn what the tool is doing. */
  progress(activity: string): void;
}

/** One of your own tools. What `run` gives or throws goes to the model. */
export interface ModelTool extends Omit<Tool, "run"> {
  run(input: unknown, context: ToolContext): unknown;
}

/** A tool made with the AI SDK's `tool()`. It needs `execute`, whose options also have `cwd` and `progress`. */
export interface SdkTool {
  inputSchema: unknown;
  execute?: (input: never, options: never) => unknown;
}

/** An MCP server: a program to start, or the URL of one that speaks Streamable HTTP. `${NAME}` is a variable's value. */
export interface McpServer {
  command?: string;
  args?: string[];
  /** The program gets these, and of the worker's own only PATH, HOME and the like. */
  env?: Record<string, string>;
  /** Where the program runs, relative to the turn's directory. */
  cwd?: string;
  url?: string;
  headers?: Record<string, string>;
  /** A prefix for the name of each of the server's tools. */
  prefix?: string;
}

/** What a model worker is made of. */
export interface ModelOptions {
  /** The model's name at the endpoint, or a model object, which brings its own endpoint and key. */
  model: string | ProviderModel;
  /** The endpoint's API. `openai` is chat completions, which most servers speak. Default: `openai`. */
  api?: "openai" | "openai-responses" | "anthropic" | "google";
  /** Default: `OPENAI_BASE_URL`, `ANTHROPIC_BASE_URL` or `GOOGLE_GEMINI_BASE_URL`, or else that company's own. */
  baseUrl?: string;
  /** The name of the variable that holds the key. Default: `OPENAI_API_KEY`, `ANTHROPIC_API_KEY` or `GEMINI_API_KEY`. */
  keyEnv?: string;
  /** The system prompt. The persona of a policy is added to it. */
  instructions?: string;
  /** Your own tools: a list of plain ones, or the AI SDK's by name. */
  tools?: readonly ModelTool[] | Readonly<Record<string, SdkTool>>;
  mcpServers?: Record<string, McpServer>;
  /** The tools whose calls wait for a person's approval. `*` stands for all of your own and the MCP servers'. */
  review?: string[];
  /** False offers the model none of the coordinator tools. Default: true. */
  coordinatorTools?: boolean;
  /** The most model calls in one turn. Default: 100. */
  maxCalls?: number;
  /** How often a call is tried again after a 429, a 5xx or no connection. Default: for two minutes. */
  retries?: number;
  /** The most characters of earlier turns to send. Past it, the older ones are summarised. Default: 400,000. */
  maxHistory?: number;
  /** False asks Anthropic to cache no prompt. Default: true. */
  promptCaching?: boolean;
  maxOutputTokens?: number;
  temperature?: number;
  /** Passed to the provider as they are, such as `{ anthropic: { thinking: … } }`. */
  providerOptions?: Record<string, Record<string, unknown>>;
}

const DEFAULTS = { coordinatorTools: true, maxCalls: 100, maxHistory: 400_000, promptCaching: true };

/** The options, checked and with their defaults. */
export type ModelSettings = ModelOptions & typeof DEFAULTS;

const text = z.string().min(1, "must not be empty");
const texts = z.record(z.string(), z.string());
const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

const server = strict({
  // The files of other MCP clients have it, and `command` or `url` says the same.
  type: z.enum(["stdio", "http", "streamable-http"]),
  command: text,
  args: z.array(z.string()),
  env: texts,
  cwd: text,
  url: text,
  headers: texts,
  prefix: z.string(),
})
  .partial()
  .refine(({ command, url }) => (command === undefined) !== (url === undefined), "needs either command or url");

const plainTool = z.looseObject({
  name: text,
  description: z.string(),
  inputSchema: z.looseObject({}),
  run: z.custom((run) => typeof run === "function", "must be a function"),
});
const sdkTool = z.looseObject({ execute: z.custom((run) => typeof run === "function", "must be a function") });

const schema = strict({
  model: z.custom(
    (model) =>
      isObject(model) ? ["v3", "v4"].includes(`${model.specificationVersion}`) : text.safeParse(model).success,
    "must be a model's name, or a language model of the AI SDK 6 or 7",
  ),
  ...z
    .object({
      api: z.enum(["openai", "openai-responses", "anthropic", "google"]),
      baseUrl: text,
      keyEnv: z.string().regex(/^[A-Z_][A-Z\d_]*$/, "must be the name of a variable, in capitals, and not the key"),
      instructions: z.string(),
      tools: z.unknown(),
      mcpServers: z.record(z.string(), server),
      review: z.array(text),
      coordinatorTools: z.boolean(),
      maxCalls: z.int().min(1),
      retries: z.int().min(0),
      maxHistory: z.int().min(0),
      promptCaching: z.boolean(),
      maxOutputTokens: z.int().min(1),
      temperature: z.number().min(0),
      providerOptions: z.record(z.string(), z.looseObject({})),
    })
    .partial().shape,
}).refine(({ model, api, baseUrl }) => typeof model === "string" || (api ?? baseUrl) === undefined, {
  error: "a model object has its own endpoint, so leave out api and baseUrl",
});

export function settingsOf(options: ModelOptions): ModelSettings {
  parse(schema, options, "The model worker");
  const { tools = [] } = options;
  const list: z.ZodType = Array.isArray(tools) ? z.array(plainTool) : z.record(z.string(), sdkTool);
  parse(list, tools, "The model worker's tools");
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...DEFAULTS, ...Object.fromEntries(given), model: options.model };
}
