import { once } from "node:events";
import { request } from "node:http";
import { createInterface } from "node:readline";
import { has } from "./switches.mjs";

const [NAME, ARGUMENT] = has("odd-tool") ? ["do_it", "what"] : ["run_shell", "command"];
const parameters = { type: "object", properties: { [ARGUMENT]: { type: "string" } }, required: [ARGUMENT] };
const TOOLS = [{ type: "function", function: { name: NAME, parameters } }];

/** Streams one chat completion. `onText` gets each piece of its text. */
export async function complete(messages, signal, onText, tools = has("no-tools") ? undefined : TOOLS) {
  const sent = request(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: "POST" });
  sent.on("error", () => {}).end(JSON.stringify({ model: "any", stream: true, messages, tools }));
  const answer = { text: "", refused: false };
  if (!has("keeps-model-open")) signal.addEventListener("abort", () => sent.destroy());
  const [response] = await once(sent, "response", { signal });
  if (response.statusCode !== 200) throw new Error(`The model answered with ${response.resume().statusCode}.`);
  for await (const line of createInterface({ input: response, signal })) {
    const [choice] = line.startsWith("data: {") ? JSON.parse(line.slice(6)).choices : [];
    const { content, refusal, tool_calls: [call] = [] } = choice?.delta ?? {};
    answer.finish = choice?.finish_reason ?? answer.finish;
    answer.refused ||= Boolean(refusal);
    answer.text += content ?? "";
    if (content) await onText(content);
    if (call) Object.assign(answer, { call, command: JSON.parse(call.function.arguments)[ARGUMENT] });
  }
  signal.throwIfAborted();
  return answer;
}
