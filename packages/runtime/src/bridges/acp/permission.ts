import type { PermissionOption, PermissionOptionKind, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import { messageOf } from "../../base/errors.js";
import type { Turn } from "../../worker/turn.js";
import type { AcpOptions } from "./options.js";
import { type AcpToolCall, nameOf } from "./tool-reports.js";

/** Answers one request for permission. `signal` is aborted if the agent takes the request back. */
export async function answerPermission(
  turn: Turn,
  permissions: AcpOptions["permissions"],
  call: AcpToolCall,
  options: readonly PermissionOption[],
  signal: AbortSignal,
): Promise<RequestPermissionResponse> {
  const offered = (kind: PermissionOptionKind): PermissionOption | undefined =>
    options.find((option) => option.kind === kind);
  // "Always" would let later calls past the person who approved only this one.
  const allow = offered("allow_once") ?? (permissions === "allow" ? offered("allow_always") : undefined);
  let refusal: string | undefined;
  if (permissions === "deny") refusal = "--permissions is deny";
  else if (allow === undefined) refusal = "the agent offers no way to allow only this call";
  else if (permissions === "ask") refusal = await review(turn, call, signal).catch(messageOf);

  if (turn.signal.aborted || signal.aborted) return { outcome: { outcome: "cancelled" } };
  if (refusal !== undefined) void turn.progress(`Refused ${nameOf(call)}: ${refusal}`);
  const chosen = refusal === undefined ? allow : (offered("reject_once") ?? offered("reject_always"));
  return { outcome: chosen ? { outcome: "selected", optionId: chosen.optionId } : { outcome: "cancelled" } };
}

/** Resolves to the reason for a refusal, or to undefined if the call may run. */
async function review(turn: Turn, call: AcpToolCall, signal: AbortSignal): Promise<string | undefined> {
  const { toolCallId: id, rawInput, title, content, locations } = call;
  const isBlank = rawInput === undefined || JSON.stringify(rawInput) === "{}";
  const input = isBlank ? { title, content, locations } : rawInput;
  const decision = await turn.ask({ kind: "tool_review", calls: [{ id, name: nameOf(call), input }] }, { signal });
  if (decision.action === "approve_tools") return undefined;
  if (decision.action === "reject_tools") return decision.feedback || "it was rejected";
  const change = decision.modifications.find((each) => each.id === id);
  if (change?.action === "approve") return undefined;
  return change?.action === "modify" ? "ACP can't change a call's input" : change?.feedback || "it was denied";
}
