import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { plotOf } from "../judge/script-text.js";
import type { Call, Dialect } from "./dialects.js";
import type { Scene } from "./scene.js";

/** Agents read server-sent events with line limits as low as 64 KiB. */
const PIECE_UNITS = 8192;
const MAX_ANSWER_BYTES = 64 * 1024 * 1024;
const MAX_CALLS = 1000;

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

/** Acts out a scene as a model's answer. Rejects if the agent hangs up first. */
export async function answer(
  response: ServerResponse,
  { steps, calls, usage }: Scene,
  idOf: (index: number) => string,
  dialect: Dialect,
  stream: boolean,
): Promise<void> {
  const hungUp = new AbortController();
  const { signal } = hungUp;
  response.on("close", () => hungUp.abort());
  const plot = plotOf(steps);
  if (plot.bytes > MAX_ANSWER_BYTES) return sendJson(response, 400, dialect.error("The script says more than 64 MiB."));
  if (calls !== undefined && calls.times > MAX_CALLS)
    return sendJson(response, 400, dialect.error("The script makes more than 1,000 tool calls at once."));
  // A failure is a status, and that has to come before any text. It is 400, because agents retry a 500.
  const streaming = stream && plot.ending !== "fails";
  if (streaming)
    response
      .writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" })
      .write(dialect.open(usage));
  let whole = "";
  for (const step of steps) {
    if ("say" in step) {
      const text = step.say.repeat(step.times ?? 1);
      if (!streaming) whole += text;
      for (const [piece] of streaming ? text.matchAll(new RegExp(`.{1,${PIECE_UNITS}}`, "gsu")) : []) {
        if (!response.write(dialect.piece(piece))) await once(response, "drain", { signal });
      }
    } else if ("sleep" in step) {
      await sleep(Math.min(step.sleep, 2 ** 31 - 1), undefined, { signal });
    } else {
      // A held answer is left open, and ends when the agent hangs up.
      return "fail" in step ? sendJson(response, 400, dialect.error(step.fail)) : undefined;
    }
  }
  const made: Call[] =
    calls === undefined ? [] : Array.from({ length: calls.times }, (_, at) => ({ ...calls, id: idOf(at) }));
  if (streaming) response.end(dialect.close(made, usage));
  else sendJson(response, 200, dialect.whole(whole, made, usage));
}
