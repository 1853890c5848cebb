import { commandRules } from "./host/commands.js";
import { deliveryOrderRules } from "./host/delivery-order.js";
import { deliveryOutcomeRules } from "./host/delivery-outcome.js";
import { livenessRules as hostLivenessRules } from "./host/liveness.js";
import { earlyTimeoutRules } from "./host/liveness-early.js";
import { readerRules } from "./host/reader.js";
import { readerStrayRules } from "./host/reader-strays.js";
import { recoveryRules } from "./host/recovery.js";
import { requestRefusalRules } from "./host/request-refusals.js";
import type { HostRule } from "./host/rule.js";
import { stopForceRules } from "./host/stop-force.js";
import { stopScopeRules } from "./host/stop-scope.js";
import { treeCancelRules } from "./host/tree-cancel.js";
import { treeOutcomeRules } from "./host/tree-outcomes.js";
import { treePolicyRules } from "./host/tree-policy.js";
import { treeRequestRules } from "./host/tree-requests.js";
import { treeStructureRules } from "./host/tree-structure.js";
import { waitOptionRules } from "./host/wait-options.js";
import type { Rule } from "./rule.js";
import { budgetRules } from "./worker/budget.js";
import { cancelRules } from "./worker/cancel.js";
import { capabilityRules } from "./worker/capabilities.js";
import { counterRules } from "./worker/counter.js";
import { envelopeRules } from "./worker/envelope.js";
import { exitRules } from "./worker/exit.js";
import { frameRules } from "./worker/frame.js";
import { livenessRules } from "./worker/liveness.js";
import { outputRules } from "./worker/output.js";
import { productionRules } from "./worker/production.js";
import { shutdownRules } from "./worker/shutdown.js";
import { turnAdmissionRules } from "./worker/turn-admission.js";
import { turnEndRules } from "./worker/turn-end.js";

/** Every rule for workers, in the order of the specification. */
export const RULES: readonly Rule[] = [
  ...frameRules,
  ...envelopeRules,
  ...livenessRules,
  ...turnAdmissionRules,
  ...turnEndRules,
  ...counterRules,
  ...budgetRules,
  ...cancelRules,
  ...outputRules,
  ...shutdownRules,
  ...exitRules,
  ...capabilityRules,
  ...productionRules,
];

/** Every rule for hosts, in the order of the specification. */
export const HOST_RULES: readonly HostRule[] = [
  ...deliveryOrderRules,
  ...deliveryOutcomeRules,
  ...commandRules,
  ...readerRules,
  ...readerStrayRules,
  ...stopScopeRules,
  ...stopForceRules,
  ...hostLivenessRules,
  ...earlyTimeoutRules,
  ...recoveryRules,
  ...treeStructureRules,
  ...treePolicyRules,
  ...treeCancelRules,
  ...treeRequestRules,
  ...requestRefusalRules,
  ...waitOptionRules,
  ...treeOutcomeRules,
];

export const ALL_RULES: readonly (Rule | HostRule)[] = [...RULES, ...HOST_RULES];

const advice = new Set(ALL_RULES.filter(({ level }) => level === "SHOULD").map(({ id }) => id));

export function isAdvice(id: string): boolean {
  return advice.has(id);
}
