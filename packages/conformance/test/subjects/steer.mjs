import { once } from "node:events";
import { has } from "./settings.mjs";
import { send } from "./writer.mjs";

const arrivals = new EventTarget();
let waiting = [];
const seen = new Set();

const reject = (id) => send("error", { message: "not taken", code: "steer_rejected", command_id: id });
const confirm = (id) => send("turn.steered", { command_id: has("steered-names-other") ? "other" : id });

export function offer({ message_id: id, turn_id: named, payload }, turn, waitsForTasks) {
  if (!turn || turn.over) {
    if (has("takes-idle-steer")) return confirm(id);
    return has("drops-idle-steer") || reject(id);
  }
  if (has("rejects-every-steer") || (named && has("rejects-named-steer"))) return reject(id);
  if (named && named !== turn.id && !has("unfenced-steer")) return reject(id);
  if (payload.outcomes && waitsForTasks && !has("queues-notice-in-wait"))
    return (has("takes-notice-in-wait") ? confirm : reject)(id);
  // A repeat needs no answer, but may have one.
  if (seen.has(id)) return has("chatty") && !waiting.some((steer) => steer.id === id) && confirm(id);
  if (!has("takes-repeats")) seen.add(id);
  waiting.push({ id, text: payload.text, notice: "outcomes" in payload });
  if (!has("never-wakes")) arrivals.dispatchEvent(new Event("steer"));
}

export async function nextSteer(signal, store) {
  while (waiting.length === 0) await once(arrivals, "steer", { signal });
  const steer = has("newest-steer-first") ? waiting.pop() : waiting.shift();
  store?.(steer.id);
  if (!steer.answered) confirm(steer.id);
  if (has("answers-steer-twice")) reject(steer.id);
  return has("loses-steer-text") ? "" : steer.text;
}

export function withdrawNotices() {
  for (const { id } of waiting.filter(({ notice }) => notice)) reject(id);
  waiting = waiting.filter(({ notice }) => !notice);
}

/** Call it after the turn's result. */
export function closeSteers(stopping) {
  const silent = has("drops-untaken-steers") || (stopping && has("drops-steers-at-stop"));
  for (const steer of waiting.filter(({ answered }) => !answered && !silent)) {
    (has("confirms-untaken-steers") ? confirm : reject)(steer.id);
    steer.answered = has("keeps-rejected-text");
  }
  if (!has("keeps-rejected-text") && !has("keeps-rejected-steers")) waiting = [];
  seen.clear();
}
