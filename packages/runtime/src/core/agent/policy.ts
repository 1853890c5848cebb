import type { Failure } from "../../base/values.js";
import type { Draft } from "./draft.js";
import type { TurnTerms } from "./effects.js";
import { resumeTerms } from "./resume-state.js";
import type { AgentState } from "./state.js";
import { ceilingOf } from "./tokens.js";
import type { TreeRecord } from "./tree-state.js";

export const TAKES_NO_ATTACHMENTS =
  "The prompt has attachments, and the worker doesn't list the capability attachments. Use one that does, or put the content in the prompt.";

/** Adds to the agent's list of denied tools, which only ever grows, and renews its list of disabled tools. */
export function recordDenies(draft: Draft, inherited: readonly string[] = []): void {
  const { spec, policy } = draft;
  const { denied: before = [], disabled: disabledBefore = [] } = draft.tree;
  const lists = [inherited, policy.deniedTools ?? [], spec.deniedTools ?? []];
  if (lists.some((list) => list.length > 0)) {
    const denied = [...new Set([before, ...lists].flat())];
    if (denied.length > before.length) draft.updateTree({ denied });
  }
  if (policy.launcher === undefined) return;
  const disabled = policy.disabledTools?.filter((name) => !draft.tree.denied?.includes(name)) ?? [];
  if (disabled.join("\n") !== disabledBefore.join("\n")) draft.updateTree({ disabled });
}

export function deniedTools({ denied = [], disabled = [] }: TreeRecord): string[] {
  return [...denied, ...disabled];
}

/** The parts of its policy that are set, as a person would name them. */
export function policyParts({ spec, policy }: Pick<AgentState, "spec" | "policy">, tree: TreeRecord): string[] {
  const parts: string[] = [];
  if (tree.denied?.length || tree.disabled?.length) parts.push(`a deny list (${deniedTools(tree).join(", ")})`);
  if (tree.tokens !== undefined) parts.push("a token budget");
  if ((spec.persona ?? policy.persona) !== undefined) parts.push("a persona");
  if (policy.maxToolConcurrency !== undefined) parts.push("a limit on tool concurrency");
  return parts;
}

/** Returns the failure for a worker that lacks a capability that the agent needs. */
export function missingCapabilities(draft: Draft): Failure | undefined {
  const missing = draft.policy.requires.filter((name) => !draft.hasCapability(name));
  const parts = draft.hasCapability("policy") ? [] : policyParts(draft, draft.tree);
  if (missing.length + parts.length === 0) return undefined;
  const listed = `the worker's capabilities are: ${draft.record.capabilities?.join(", ") || "none"}.`;
  const message =
    missing.length > 0
      ? `The definition requires ${missing.join(" and ")}, but ${listed}`
      : `The agent has ${parts.join(" and ")}, which only a worker with the capability policy enforces, but ${listed} Use such a worker, or set none of that here and above it.`;
  return { code: "capability_missing", message };
}

export function termsOf(draft: Draft): TurnTerms | undefined {
  const { spec, policy } = draft;
  const { tree } = draft;
  const terms: TurnTerms = {};
  if (policyParts(draft, tree).length > 0) {
    terms.policy = {
      persona: spec.persona ?? policy.persona,
      denied_tools: unlessEmpty(deniedTools(tree)),
      disabled_tools: unlessEmpty(tree.disabled),
      token_budget: tree.tokens?.turn?.allowed,
      token_ceiling: ceilingOf(draft),
      max_tool_concurrency: policy.maxToolConcurrency,
    };
  }
  if (policy.delegates?.length && draft.hasCapability("delegate")) terms.delegates = policy.delegates;
  if (tree.notice?.commandId === draft.queue[0]?.commandId) terms.taskIds = tree.notice?.taskIds;
  if (draft.record.delivery?.resume !== undefined) terms.resume = resumeTerms(draft);
  return (terms.resume ?? terms.policy ?? terms.delegates ?? terms.taskIds) && terms;
}

function unlessEmpty(list: string[] | undefined): string[] | undefined {
  return list?.length ? list : undefined;
}
