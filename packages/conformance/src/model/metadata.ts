import type { IncomingHttpHeaders } from "node:http";

const INPUT_TOKENS = 10;

/** The answer to a request that lists models, describes one or counts tokens. Undefined for any other request. */
export function metadataFor(method: string, path: string, headers: IncomingHttpHeaders): object | undefined {
  if (path.endsWith("/messages/count_tokens")) return { input_tokens: INPUT_TOKENS };
  if (path.endsWith("/responses/input_tokens")) return { object: "response.input_tokens", input_tokens: INPUT_TOKENS };
  if (path.endsWith(":countTokens")) return { totalTokens: INPUT_TOKENS };
  const match = method === "GET" ? /\/models(?:\/(.+))?$/.exec(path) : null;
  if (match === null) return undefined;

  // The three vendors use the same paths for their models, so the header with the key tells them apart.
  const id = match[1] === undefined ? undefined : decodeURIComponent(match[1]);
  if ("x-goog-api-key" in headers || path.includes("/v1beta/"))
    return id === undefined ? { models: [googleModel("loopback")] } : googleModel(id);
  const describe = "anthropic-version" in headers ? anthropicModel : openAiModel;
  if (id !== undefined) return describe(id);
  return { object: "list", data: [describe("loopback")], has_more: false, first_id: "loopback", last_id: "loopback" };
}

function openAiModel(id: string): object {
  return { id, object: "model", created: 0, owned_by: "turnwire" };
}

function anthropicModel(id: string): object {
  return { id, type: "model", display_name: id, created_at: new Date(0).toISOString() };
}

function googleModel(id: string): object {
  return {
    name: `models/${id}`,
    displayName: id,
    inputTokenLimit: 1_000_000,
    outputTokenLimit: 65_536,
    supportedGenerationMethods: ["generateContent", "countTokens"],
  };
}
