import type {
  LanguageModelV3ReasoningPart,
  LanguageModelV3StreamPart,
  LanguageModelV3TextPart,
  LanguageModelV3ToolCall,
} from "@ai-sdk/provider";
import { pulseOf } from "../pulse.js";
import { detailOf } from "./failure.js";
import { type Context, callOptionsOf, request } from "./request.js";

/** A server that never stops must not fill the memory. */
const MAX_ANSWER_UNITS = 64 * 1024 * 1024;
/** For a call under a budget whose usage the server never told. */
const UNITS_PER_TOKEN = 4;

type Finish = Extract<LanguageModelV3StreamPart, { type: "finish" }>;
type Block = LanguageModelV3TextPart | LanguageModelV3ReasoningPart;

/** What one model call gave. */
export interface Answer {
  /** Its text and its reasoning, which some models must be sent again. */
  blocks: Block[];
  calls: LanguageModelV3ToolCall[];
  /** Why it is not whole. */
  fault: string | undefined;
}

/** Makes one model call, gives its text to `say` as it comes, and counts its tokens. It rejects only if none began. */
export async function getAnswer(context: Context, say: (text: string) => Promise<void>): Promise<Answer> {
  const { turn, secrets } = context;
  // Aborting a request that is over would cost each turn an error object, and fetch a listener that it leaves behind.
  const hangUp = new AbortController();
  const abort = (): void => hangUp.abort(turn.signal.reason);
  turn.signal.throwIfAborted();
  turn.signal.addEventListener("abort", abort);
  try {
    const { stream, response } = await request(context, hangUp.signal);
    const reader = stream.getReader();
    hangUp.signal.addEventListener("abort", () => void reader.cancel().catch(() => {}));
    const parts = new Parts();
    const masked = secrets.stream();
    const pulse = pulseOf(turn);
    let fault: string | undefined;
    try {
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        const { value: part } = read;
        parts.add(part);
        if (part.type === "text-delta") await say(masked.add(part.delta));
        else if (part.type === "reasoning-delta") pulse("thinking");
        else if (part.type === "tool-input-delta") pulse("writing a tool call");
      }
      fault = faultOf(parts.finish);
    } catch (error) {
      fault = `The model's answer was cut short: ${detailOf(error, secrets)}`;
      hangUp.abort();
    }
    // Some servers mislabel a good stream, so the type counts only once nothing has come of it.
    if (fault !== undefined && parts.units === 0) fault = notAStream(response?.headers?.["content-type"]) ?? fault;
    void say(masked.end());
    count(context, parts);
    return { blocks: [...parts.blocks.values()], calls: parts.calls, fault };
  } finally {
    turn.signal.removeEventListener("abort", abort);
  }
}

/** Puts an answer together from its stream. */
class Parts {
  readonly blocks = new Map<string, Block>();
  readonly calls: LanguageModelV3ToolCall[] = [];
  finish: Finish | undefined;
  units = 0;

  add(part: LanguageModelV3StreamPart): void {
    if (part.type === "error") throw part.error;
    if ("delta" in part) this.units += part.delta.length;
    if (this.units > MAX_ANSWER_UNITS) throw new Error("it has more than 64 Mi characters");
    const kind = /^(text|reasoning)-/.exec(part.type)?.[1] as Block["type"] | undefined;
    if (part.type === "finish") this.finish = part;
    else if (part.type === "tool-call") this.calls.push(part);
    else if (kind !== undefined && "id" in part) {
      const block: Block = this.blocks.get(`${kind} ${part.id}`) ?? { type: kind, text: "" };
      this.blocks.set(`${kind} ${part.id}`, block);
      if ("delta" in part) block.text += part.delta;
      if ("providerMetadata" in part) block.providerOptions = part.providerMetadata ?? block.providerOptions;
    }
  }
}

function faultOf(finish: Finish | undefined): string | undefined {
  switch (finish?.finishReason.unified) {
    case undefined:
      return "The model's answer was cut short: the stream ended without a finish reason.";
    case "length":
      return "The model's answer was cut short at its limit of tokens. Raise --max-output-tokens, or ask for less.";
    case "content-filter":
      return "The model refused to answer, or a content filter stopped it.";
    case "error":
      return "The model ended its answer with an error.";
    default:
      return undefined;
  }
}

/** A wrong path or a proxy's login page answers 200 too. */
function notAStream(contentType = ""): string | undefined {
  const type = /^(?:text\/html|application\/json)\b/i.exec(contentType)?.[0];
  return type && `The model's server answered with ${type}, not with a stream of events. Check the base URL and --api.`;
}

function count(context: Context, { finish, units }: Parts): void {
  const { turn } = context;
  const whole = (tokens: number | undefined): number => Math.max(0, Math.min(Math.ceil(tokens || 0), 2 ** 48));
  const [input, output] = [finish?.usage.inputTokens.total, finish?.usage.outputTokens.total];
  if ((input ?? output) !== undefined) {
    turn.addUsage({ inputTokens: whole(input), outputTokens: whole(output) });
  } else if (turn.policy.tokensLeft() !== undefined) {
    // Counting nothing would let a server without usage, or a string of cancels, go past any budget.
    const sent = JSON.stringify(callOptionsOf(context)).length;
    turn.addUsage({ inputTokens: whole(sent / UNITS_PER_TOKEN), outputTokens: whole(units / UNITS_PER_TOKEN) });
  }
}
