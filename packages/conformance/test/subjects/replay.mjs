import { paced } from "./paced.mjs";
import { can, has, launch } from "./settings.mjs";

export const replays = can("replay");
let kept = [];
/** Undefined until the first attach, and null while events wait for the next. */
let attached;
let newest;
let orphaned;

/** Keeps an event, and says whether it should go to standard output. */
export function route(seq, text) {
  if (!replays) return true;
  kept.push({ seq, text });
  if (has("attach-only-resends")) return true;
  if (!has("silent-after-attach"))
    (attached ?? (has("follows-newest") && attached === null ? newest : null))?.write(text);
  return attached === undefined || has("also-on-stdout") || (attached === null && has("back-to-stdout"));
}

export function flushAttached() {
  return attached?.writable && new Promise((resolve) => attached.write("", resolve));
}

export function ack({ seq }) {
  const upTo = has("ack-drops-all") ? Number.POSITIVE_INFINITY : has("ack-off-by-one") ? seq + 1 : seq;
  kept = kept.filter((event) => event.seq > upTo);
}

export function attach(connection, { after }, nextSeq) {
  if (has("ignores-attach")) return;
  const socket = has("paced") ? paced(connection) : connection;
  attached = socket;
  const from = has("resends-all") ? 0 : has("resends-one-less") ? after + 1 : after;
  const missed = has("resends-nothing") ? [] : kept.filter(({ seq }) => seq > from);
  for (const { text } of has("resends-backwards") ? missed.reverse() : missed) {
    const event = JSON.parse(text.split("\n")[0]);
    if (has("resends-with-new-ids")) event.message_id += "-again";
    if (has("resends-with-new-seq")) event.seq = nextSeq();
    if (has("resends-without-output")) delete event.payload.output;
    socket.write(`${JSON.stringify(event).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")}\n`);
  }
}

/** Follows the inbox's connections, and calls `gone` when there has been none for too long. */
export function connected(socket, gone) {
  clearTimeout(orphaned);
  newest = socket;
  attached &&= null;
  socket.on("close", () => {
    if (newest !== socket) return;
    const waits = has("orphan-for-ever") || (has("attached-for-ever") && attached);
    attached &&= null;
    if (has("forgets-when-orphaned")) kept = [];
    if (!waits) orphaned = setTimeout(gone, has("ignores-orphan-ms") ? 0 : (launch.orphan_ms ?? 5000));
  });
}
