import { LAUNCH_DEFAULTS, LineSplitter } from "@turnwire/protocol";
import type { Exit } from "../agent/signals.js";
import type { FactoryDefinition, HandlerDefinition } from "../api/definitions.js";
import { EventStream } from "../worker/event-stream.js";
import { Session } from "../worker/session.js";
import type { Launcher } from "./launcher.js";

/** Runs the SDK on the host's own event loop. It speaks the same lines as any other worker. */
export const inProcessLauncher: Launcher = {
  async start({ definition, settings, cwd, env }, listener) {
    const local = definition as HandlerDefinition | FactoryDefinition;
    const handler = "handler" in local ? local.handler : await local.factory({ agentId: settings.agent_id, cwd, env });
    if (typeof handler !== "function") throw new Error(`The factory gave ${typeof handler}, and not a handler.`);
    const splitter = new LineSplitter();
    let over = false;
    const events = new EventStream((bytes) => {
      if (!over) listener.lines(splitter.push(bytes));
      return bytes.length;
    });
    const session = new Session({ ...LAUNCH_DEFAULTS, ...settings }, handler, events, { cwd });
    const end = (exit: Exit): void => {
      if (over) return;
      events.flush();
      over = true;
      session.abandon();
      listener.gone(exit);
    };
    void session.exited.then(() => end({ code: 0 }));
    setImmediate(() => {
      if (over) return;
      listener.started(undefined);
      session.open();
    });
    // A handler can't be killed. It is cut off, so that nothing that it does reaches the host or the agent's state.
    const kill = (): void => void setImmediate(end, { signal: "SIGKILL" });
    return {
      connect: () => false,
      write: (line) => queueMicrotask(() => session.receive({ text: line.slice(0, -1) })),
      kill,
      release: kill,
    };
  },
};
