import { InputError } from "../../base/input-error.js";
import type { Wire } from "../../engine/wire.js";
import { describeExchange } from "./describe.js";
import { redact } from "./redact.js";

/** The Agent Client Protocol, which the suites for its agents and its clients share. */
export const ACP: Wire = {
  partyNames: { host: "client", worker: "agent" },
  redact,
  describe: describeExchange,
  isMessage: (value) => value.jsonrpc === "2.0",
  readLog() {
    throw new InputError('A bare log of JSON-RPC doesn\'t say who wrote each line. "turnwire tap" records that.');
  },
};
