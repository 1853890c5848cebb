import type { Command } from "commander";

/** A host that was started on demand runs a `module` this way if it is to have variables of its own. */
export function defineWorkerModule(worker: Command): void {
  worker
    .command("module", { hidden: true })
    .argument("<file>")
    .action(async (file: string) => {
      const [{ serve }, { handlerIn }] = await Promise.all([
        import("@turnwire/runtime/worker"),
        import("../config/handler-module.js"),
      ]);
      serve(await handlerIn(file));
    });
}
