import { commandRules } from "./commands.js";
import { dataRules } from "./data.js";
import { deliveryOrderRules } from "./delivery-order.js";
import { deliveryOutcomeRules } from "./delivery-outcome.js";
import { livenessRules } from "./liveness.js";
import { earlyTimeoutRules } from "./liveness-early.js";
import { readerRules } from "./reader.js";
import { readerStrayRules } from "./reader-strays.js";
import { recoveryRules } from "./recovery.js";
import { requestRefusalRules } from "./request-refusals.js";
import { resumeRules } from "./resume.js";
import type { HostRule } from "./rule.js";
import { stopForceRules } from "./stop-force.js";
import { stopScopeRules } from "./stop-scope.js";
import { treeCancelRules } from "./tree-cancel.js";
import { treeOutcomeRules } from "./tree-outcomes.js";
import { treePolicyRules } from "./tree-policy.js";
import { treeRequestRules } from "./tree-requests.js";
import { treeStructureRules } from "./tree-structure.js";
import { waitOptionRules } from "./wait-options.js";

/** Every rule for hosts, in the order of the specification. */
export const HOST_RULES: readonly HostRule[] = [
  ...deliveryOrderRules,
  ...deliveryOutcomeRules,
  ...commandRules,
  ...dataRules,
  ...readerRules,
  ...readerStrayRules,
  ...stopScopeRules,
  ...stopForceRules,
  ...livenessRules,
  ...earlyTimeoutRules,
  ...recoveryRules,
  ...resumeRules,
  ...treeStructureRules,
  ...treePolicyRules,
  ...treeCancelRules,
  ...treeRequestRules,
  ...requestRefusalRules,
  ...waitOptionRules,
  ...treeOutcomeRules,
];
