import type { Wire } from "../../engine/wire.js";
import { BareLog } from "./bare-log.js";
import { describeExchange } from "./describe.js";
import { redact } from "./redact.js";

/** The turnwire protocol, which the worker suite and the host suite share. */
export const TURNWIRE: Wire = {
  senders: ["host", "worker", "kit", "driver"],
  redact,
  describe: describeExchange,
  isMessage: (value) =>
    typeof value.type === "string" &&
    (value.version === 1 || value.type.startsWith("agent.")) &&
    (value.type.includes(".") || "message_id" in value),
  readLog: (sink) => new BareLog(sink),
};
