import type { Wire } from "../../engine/wire.js";
import { BareLog } from "./bare-log.js";
import { describeExchange } from "./describe.js";
import { redact } from "./redact.js";

/** The Agent Client Protocol, which the suites for its agents and its clients share. */
export const ACP: Wire = {
  partyNames: { host: "client", worker: "agent" },
  senders: ["client", "agent"],
  redact,
  describe: describeExchange,
  isMessage: (value) => value.jsonrpc === "2.0",
  readLog: (sink) => new BareLog(sink),
};
