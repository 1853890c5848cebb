import { DBOS } from "@dbos-inc/dbos-sdk";
import { inSteps } from "./work.js";

/**
 * @param {import("./work.js").Setting} setting
 * @returns {Promise<import("./work.js").Side>}
 */
export async function open({ lanes = 1, port }) {
  const workflow = DBOS.registerWorkflow(() => inSteps((name, run) => DBOS.runStep(run, { name })), { name: "turn" });
  DBOS.setConfig({
    name: "bench",
    systemDatabaseUrl: `postgresql://bench@127.0.0.1:${port}/bench`,
    // No lane should wait for a connection.
    systemDatabasePoolSize: lanes + 10,
    logLevel: "error",
  });
  await DBOS.launch();
  return { ask: () => workflow(), close: () => DBOS.shutdown() };
}
