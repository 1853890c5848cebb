import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { AnswerPlan } from "./answer-plan.js";
import type { Answer, AnswerWriter, Api, Call } from "./apis/api.js";

/** The most text in one event of a stream, because agents read server-sent events with line limits as low as 64 KiB. */
const PIECES = /.{1,8192}/gsu;
const MAX_ANSWER_BYTES = 64 * 1024 * 1024;
const MAX_CALLS = 1000;
/** Google's JavaScript client recognizes an error in a stream only if it comes in a read of its own. */
const ERROR_GAP_MS = 50;

/** How to deliver one answer. */
interface AnswerFormat {
  readonly api: Api;
  readonly writer: AnswerWriter;
  readonly stream: boolean;
  callId(index: number): string;
}

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

/** Sends a planned answer, and resolves to it if it was sent whole. Rejects if the agent hangs up. */
export async function sendAnswer(
  response: ServerResponse,
  plan: AnswerPlan,
  format: AnswerFormat,
): Promise<Answer | undefined> {
  const { steps, calls, finish, usage } = plan;
  const { api, writer } = format;
  const hungUp = new AbortController();
  const { signal } = hungUp;
  response.on("close", () => hungUp.abort());
  // The status is 400, because agents retry a 500.
  const fail = (message: string): undefined => void sendJson(response, 400, api.error(message));
  const excess = limitExceededBy(plan);
  if (excess !== undefined) return fail(excess);

  // A failure is reported by the HTTP status, which has to be sent before any text.
  const ending = steps.find((step) => !("say" in step || "sleep" in step));
  const streaming = format.stream && !(ending !== undefined && "fail" in ending);
  if (streaming) {
    response.writeHead(200, { "content-type": "text/event-stream", "cache-control": "no-cache" }).flushHeaders();
    response.write(writer.open(plan));
  }
  let text = "";
  for (const step of steps) {
    if ("say" in step) {
      const said = step.say.repeat(step.times ?? 1);
      text += said;
      for (const [piece] of streaming ? said.matchAll(PIECES) : []) {
        if (!response.write(writer.piece(piece))) await once(response, "drain", { signal });
      }
    } else if ("sleep" in step) {
      await sleep(Math.min(step.sleep, 2 ** 31 - 1), undefined, { signal });
    } else if ("fail" in step) {
      return fail(step.fail);
    } else if ("stream_error" in step) {
      if (!streaming) return fail(step.stream_error);
      await sleep(ERROR_GAP_MS, undefined, { signal });
      return void response.end(writer.interrupt(step.stream_error));
    } else {
      // A held answer is left open, and ends when the agent hangs up.
      return undefined;
    }
  }
  const { name = "", args = {}, times = 0 } = calls ?? {};
  const made = Array.from({ length: times }, (_, index): Call => ({ id: format.callId(index), name, args }));
  const answer: Answer = { text, calls: made, finish, usage };
  if (streaming) response.end(writer.close(answer));
  else sendJson(response, 200, writer.whole(answer));
  return answer;
}

function limitExceededBy({ steps, calls }: AnswerPlan): string | undefined {
  let bytes = 0;
  for (const step of steps) if ("say" in step) bytes += Buffer.byteLength(step.say) * (step.times ?? 1);
  if (bytes > MAX_ANSWER_BYTES) return "The script says more than 64 MiB.";
  return (calls?.times ?? 0) > MAX_CALLS ? "The script makes more than 1,000 tool calls at once." : undefined;
}
