import { isUtf8 } from "node:buffer";
import { has } from "./switches.mjs";

const MAX_BYTES = has("small-line-limit") ? 65_536 : 16 * 1024 * 1024;
const KNOWN =
  /^(agent\.(ready|heartbeat|idle|exited)|turn\.(started|progress|result|steered|failed|duplicate)|(task|tool|plan|approval)\.\w+|request\.ack|message\.delta|error)$/;

function parse(text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (has("crashes-on-garbage")) throw error;
    return undefined;
  }
}

function depthOf(value) {
  let depth = 0;
  for (let level = [value]; level.length > 0; depth++)
    level = level.flatMap((item) => Object.values(item)).filter((item) => typeof item === "object" && item !== null);
  return depth;
}

/** Calls `take` with each message of a worker's output. */
export function readEvents(stream, take) {
  let held = [];
  let size = 0;
  let first = true;
  const hold = (bytes) => {
    size += bytes.length;
    if (size <= MAX_BYTES) held.push(bytes);
    else if (has("deaf-after-overlong-line")) stream.removeAllListeners("data");
  };
  const flush = () => {
    let text = has("decodes-each-chunk") && size < 1000 ? held.join("") : Buffer.concat(held).toString();
    const fits = size <= MAX_BYTES && (has("replaces-bad-bytes") || isUtf8(Buffer.concat(held)));
    if (first && !has("trips-over-bom")) text = text.replace(/^\ufeff/, "");
    first = false;
    held = [];
    size = 0;
    if (!fits || text.trim() === "") return;
    for (const line of has("splits-at-u2028") ? text.split("\u2028") : [text]) {
      const message = parse(line);
      if (typeof message?.type !== "string") continue;
      const known = has("takes-later-versions") ? message.version >= 1 : message.version === 1;
      if (!(known || has("ignores-version")) || (depthOf(message) > 256 && !has("reads-any-depth"))) continue;
      if (has("needs-whole-envelope") && message.message_id === undefined) continue;
      if (has("matches-type-by-prefix")) message.type = message.type.split(".", 2).join(".");
      if (has("crashes-on-unknown-event") && !KNOWN.test(message.type)) throw new Error(`Unknown: ${message.type}`);
      if (has("forbids-unknown-fields") && "mood" in message) continue;
      take({ ...message, payload: has("needs-payload") ? message.payload : (message.payload ?? {}) });
    }
  };
  const onData = (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(10); end !== -1; end = chunk.indexOf(10, start)) {
      hold(chunk.subarray(start, end));
      if (stream.listenerCount("data") === 0) return;
      flush();
      start = end + 1;
    }
    hold(chunk.subarray(start));
  };
  stream.on("data", onData).on("end", () => has("drops-unterminated-line") || flush());
}
