import { serve } from "../../worker/serve.js";
import { modelHandler } from "./handler.js";
import type { ModelOptions } from "./options.js";

export type { Tool } from "../../delegation/delegation.js";
export { type ModelHandler, modelHandler } from "./handler.js";
export type { McpServer, ModelOptions, ModelTool, ProviderModel, SdkTool, ToolContext } from "./options.js";

/** Makes this process or thread a model worker. It rejects if an option is wrong or a library is missing. */
export async function serveModel(options: ModelOptions): Promise<void> {
  const handler = await modelHandler(options);
  const { model, coordinatorTools = true } = options;
  serve(handler, {
    model: typeof model === "string" ? model : model.modelId,
    without: coordinatorTools ? [] : ["delegate"],
  });
}
