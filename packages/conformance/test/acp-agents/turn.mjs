import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { complete } from "./model.mjs";
import { has } from "./switches.mjs";

const OPTIONS = ["allow_always", "allow_once", "reject_once"].map((kind) => ({ kind, optionId: kind, name: kind }));
const commands = new Set();

export function killCommands() {
  for (const child of commands) kill(child);
}

function kill(child) {
  try {
    process.kill(-child.pid, "SIGKILL");
  } catch {}
}

export const message = (role, text, messageId) => ({
  sessionUpdate: `${role}_message_chunk`,
  content: { type: "text", text },
  messageId,
});

async function run(command, cwd, signal) {
  const child = spawn("sh", ["-c", command], { cwd: has("ignores-cwd") ? undefined : cwd, detached: true });
  let output = "";
  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  commands.add(child.on("close", () => commands.delete(child)));
  if (!has("leaves-command")) signal.addEventListener("abort", () => kill(child));
  await once(child, "close", { signal });
  return output;
}

async function useTool({ call: { id: toolCallId }, command }, turn) {
  const { session, version, signal, client, update } = turn;
  const toolCall = { toolCallId, title: command, kind: "execute" };
  await update({ sessionUpdate: version === 1 ? "tool_call" : "tool_call_update", ...toolCall });
  turn.toolCallId = toolCallId;
  const eager = has("runs-before-answer") ? run(command, session.cwd, signal).catch(() => "") : undefined;
  if (!has("never-asks")) {
    turn.phase = "permission";
    const subject = version === 1 ? { toolCall } : { title: command, subject: { type: "tool_call", toolCall } };
    const params = { sessionId: session.id, options: OPTIONS, ...subject };
    const { outcome } = await client.request("session/request_permission", params);
    if (outcome.outcome === "cancelled" && has("runs-when-cancelled"))
      await run(command, session.cwd, new AbortController().signal);
    signal.throwIfAborted();
    if (outcome.optionId !== "allow_once" && !(has("runs-when-rejected") && outcome.outcome === "selected")) {
      await update({ sessionUpdate: "tool_call_update", toolCallId, status: "failed" });
      return "The user did not allow this.";
    }
  }
  turn.phase = "tool";
  const output = await (eager ?? run(command, session.cwd, signal));
  if (!has("tool-never-completes"))
    await update({ sessionUpdate: "tool_call_update", toolCallId, status: "completed" });
  return output;
}

async function converse(turn) {
  const { session, signal, update } = turn;
  const messages = has("forgets") ? session.messages.slice(-1) : [...session.messages];
  for (;;) {
    signal.throwIfAborted();
    const messageId = randomUUID();
    turn.phase = "model";
    const answer = await complete(messages, signal, async (text) => {
      turn.phase = "stream";
      if (has("drops-text")) return;
      const pieces = has("chatty") ? [...text] : has("repeats-text") ? [text, text] : [text];
      for (const piece of pieces) await update(message("agent", piece, messageId));
    });
    if (answer.text !== "") session.messages.push({ role: "assistant", content: answer.text });
    if (answer.finish === "length") return has("hides-token-limit") ? "end_turn" : "max_tokens";
    if (answer.refused) return has("hides-refusal") ? "end_turn" : "refusal";
    if (answer.call === undefined) return has("wrong-stop-reason") ? "max_turn_requests" : "end_turn";
    const content = await useTool(answer, turn);
    if (has("hangs-after-tool") && content.includes("check-")) await once(signal, "abort");
    messages.push({ role: "assistant", tool_calls: [answer.call] }, { role: "tool", content });
  }
}

/** Works on the session's last message. Resolves to the stop reason, and rejects if the model fails. */
export async function work(turn) {
  try {
    // Real agents ask their model for a title beside the turn, with the same prompt and no tools.
    if (has("titles")) void complete(turn.session.messages, new AbortController().signal, () => {}, []).catch(() => {});
    return await converse(turn);
  } catch (error) {
    if (!turn.signal.aborted) {
      if (has("hides-model-error")) return "end_turn";
      throw error;
    }
    if (has("fails-on-cancel")) throw error;
    const { toolCallId } = turn;
    if (has("late-update") && toolCallId)
      setTimeout(() => turn.update({ sessionUpdate: "tool_call_update", toolCallId, status: "failed" }), 30);
    return has(`end-turn-in-${turn.phase}`) ? "end_turn" : "cancelled";
  }
}
