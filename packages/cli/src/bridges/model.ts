import { type ModelOptions, serveModel } from "@turnwire/runtime/model";

/** The flags of `worker model`: the library's options, with a file name in place of each structured value. */
export interface ModelFlags extends Omit<ModelOptions, "tools" | "mcpServers"> {
  instructionsFile?: string;
  tools?: string;
  mcpConfig?: string;
}

export async function workerModel({ instructionsFile, tools, mcpConfig, ...options }: ModelFlags): Promise<void> {
  // The code that reads these files loads the kit and the host, so it is imported only if a file is given.
  const files = (): Promise<typeof import("./model-files.js")> => import("./model-files.js");
  await serveModel({
    ...options,
    ...(instructionsFile !== undefined && { instructions: (await files()).instructionsIn(instructionsFile) }),
    ...(tools !== undefined && { tools: await (await files()).toolsIn(tools) }),
    ...(mcpConfig !== undefined && { mcpServers: (await files()).serversIn(mcpConfig) }),
  });
}
