import { type ModelOptions, serveModel } from "@turnwire/runtime/model";

/** The options of the library, with a file in place of each that is not a word. */
export interface ModelFlags extends Omit<ModelOptions, "tools" | "mcpServers"> {
  instructionsFile?: string;
  tools?: string;
  mcpConfig?: string;
}

export async function workerModel({ instructionsFile, tools, mcpConfig, ...options }: ModelFlags): Promise<void> {
  // Reading a file as people save it takes the kit and the host along, which most workers can start without.
  const files = (): Promise<typeof import("./model-files.js")> => import("./model-files.js");
  await serveModel({
    ...options,
    ...(instructionsFile !== undefined && { instructions: (await files()).instructionsIn(instructionsFile) }),
    ...(tools !== undefined && { tools: await (await files()).toolsIn(tools) }),
    ...(mcpConfig !== undefined && { mcpServers: (await files()).serversIn(mcpConfig) }),
  });
}
