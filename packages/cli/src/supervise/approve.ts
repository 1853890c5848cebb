import { InputError } from "@turnwire/conformance/internal";
import type { Approval } from "@turnwire/runtime";
import type { StateFlags } from "../base/flags.js";
import { lenientSetupOf, type Setup } from "../config/host-options.js";
import { json } from "../output/json.js";
import { print, safeText } from "../output/text.js";
import { describeApproval, howToAnswer } from "./approval-text.js";
import { type Choice, decisionOf } from "./choice.js";
import { withHost, withReader } from "./host-access.js";

interface Flags extends StateFlags, Choice {
  agent?: string;
}

export async function approve(id: string | undefined, flags: Flags): Promise<void> {
  const { format, agent, reject, pause, abort, deny, modify, select, text } = flags;
  const setup = lenientSetupOf(flags);
  const approvals = await withReader(
    setup.stateDir,
    async (source) => (await source?.approvals({ agentId: agent })) ?? [],
  );
  if (id === undefined) {
    if ((reject ?? pause ?? abort ?? deny ?? modify ?? select ?? text) !== undefined) {
      throw new InputError("Which request? Put its id first: turnwire approve ID. To list them: turnwire approve");
    }
    await print(format === "json" ? json({ approvals }) : listOf(approvals));
    return;
  }
  const decision = decisionOf(pendingIn(approvals, id, setup).request, flags);
  await withHost(setup, ({ host }) => host.decide(id, decision));
  await print(format === "json" ? json({ approvalId: id, decision }) : `${safeText(id)}: ${decision.action}\n`);
}

function listOf(approvals: Approval[]): string {
  if (approvals.length === 0) return "Nothing waits for approval.\n";
  return approvals.map((approval) => `${describeApproval(approval)}Answer with: ${howToAnswer(approval)}\n`).join("\n");
}

function pendingIn(approvals: Approval[], id: string, { stateDir }: Setup): Approval {
  const approval = approvals.find((each) => each.id === id);
  if (approval !== undefined) return approval;
  const pending = approvals.map((each) => each.id).join(", ") || "none";
  throw new InputError(`No approval ${JSON.stringify(id)} is pending in ${stateDir}. Pending: ${pending}.`);
}
