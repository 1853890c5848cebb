// The bridges that make a worker of something else. Each loads its code, and its libraries, when it is run.
import type { Command } from "commander";
import { defineWorkerAcp } from "./worker-acp.js";
import { defineWorkerExec } from "./worker-exec.js";
import { defineWorkerModel } from "./worker-model.js";
import { defineWorkerModule } from "./worker-module.js";

export function defineWorker(program: Command): void {
  const worker = program
    .command("worker")
    .description("run a worker that passes its turns to a model, an agent or a command")
    .enablePositionalOptions();
  for (const define of BRIDGES) define(worker);
}

const BRIDGES: ((worker: Command) => void)[] = [
  defineWorkerModel,
  defineWorkerModule,
  defineWorkerAcp,
  defineWorkerExec,
];
