// The user's tools and the MCP servers', in one shape.
import type { Validator } from "@cfworker/json-schema";
import type { Tool as AiTool } from "ai";
import { HostError, messageOf, quote } from "../../api/errors.js";
import type { Secrets } from "../../base/secrets.js";
import type { Tool } from "../../delegation/delegation.js";
import { loadPeers } from "../peer.js";
import type { ModelOptions } from "./options.js";

/** A tool that is not the coordinator's. */
export interface OwnTool extends Tool {
  /** Whose it is, for a message. */
  source: string;
  needsReview?(input: unknown, id: string): unknown;
}

const OWN = "your own tools";

export async function ownTools(tools: ModelOptions["tools"] = []): Promise<OwnTool[]> {
  if (Array.isArray(tools)) return tools.map(fromPlain);
  const { asSchema } = await loadPeers("A tool of the AI SDK", { ai: "6" }, () => import("ai"));
  const convert = async ([name, tool]: [string, AiTool]): Promise<OwnTool> => {
    const schema = asSchema(tool.inputSchema);
    const { description = "", needsApproval } = tool;
    const checked = async (input: unknown): Promise<unknown> => {
      const result = (await schema.validate?.(input)) ?? { success: true, value: input };
      if (!result.success) throw misfit(name, result.error.message);
      return result.value;
    };
    return {
      name,
      description,
      inputSchema: (await schema.jsonSchema) as Tool["inputSchema"],
      source: OWN,
      needsReview: (input, toolCallId) =>
        typeof needsApproval === "function"
          ? checked(input).then(
              (value) => needsApproval(value, { toolCallId, messages: [] }),
              // It won't run, so there is nothing to ask.
              () => false,
            )
          : needsApproval,
      async run(input, { id: toolCallId = "", signal: abortSignal } = {}) {
        const value = await tool.execute?.(await checked(input), { toolCallId, abortSignal, messages: [] });
        if (!(Symbol.asyncIterator in Object(value))) return value;
        let last: unknown;
        for await (last of value);
        return last;
      },
    };
  };
  return Promise.all(Object.entries(tools as Record<string, AiTool>).map(convert));
}

function fromPlain(tool: Tool): OwnTool {
  const { name, description, inputSchema } = tool;
  let validator: Validator | undefined;
  return {
    name,
    description,
    inputSchema,
    source: OWN,
    async run(input, options) {
      validator ??= new (await import("@cfworker/json-schema")).Validator(structuredClone(inputSchema), "2020-12");
      const { valid, errors } = validator.validate(input);
      if (!valid) throw misfit(name, errors.map((each) => `${each.instanceLocation}: ${each.error}`).join(" "));
      return tool.run(input, options);
    },
  };
}

function misfit(name: string, why: string): Error {
  return new Error(`The input doesn't fit the schema of ${name}. ${why}`);
}

/** Refuses two tools with one name, and masks what each gives or throws before the turn reports it. */
export function gather(tools: OwnTool[], secrets: Secrets): OwnTool[] {
  const sources = new Map<string, string>();
  return tools.map((tool) => {
    const other = sources.get(tool.name);
    if (other !== undefined) {
      const where = other === tool.source ? `both in ${other}` : `in ${other} and in ${tool.source}`;
      const message = `Two tools are named ${quote(tool.name)}, ${where}. Rename one, or give a server a prefix.`;
      throw new HostError("invalid_argument", message);
    }
    sources.set(tool.name, tool.source);
    const run: Tool["run"] = async (input, options) => {
      try {
        return JSON.parse(secrets.json((await tool.run(input, options)) ?? ""));
      } catch (error) {
        throw new Error(secrets.mask(messageOf(error)));
      }
    };
    return { ...tool, run };
  });
}
