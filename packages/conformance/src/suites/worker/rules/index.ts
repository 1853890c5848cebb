import { approveRules } from "./approve.js";
import { budgetRules } from "./budget.js";
import { cancelRules } from "./cancel.js";
import { counterRules } from "./counter.js";
import { attachmentRules, typedRules } from "./data.js";
import { dedupeRules } from "./dedupe.js";
import { delegateRules } from "./delegate.js";
import { envelopeRules } from "./envelope.js";
import { exitRules } from "./exit.js";
import { frameRules } from "./frame.js";
import { launchRules } from "./launch.js";
import { livenessRules } from "./liveness.js";
import { meterRules } from "./meter.js";
import { outputRules } from "./output.js";
import { policyRules } from "./policy.js";
import { policyBudgetRules } from "./policy-budget.js";
import { productionRules } from "./production.js";
import { replayRules } from "./replay.js";
import { resumeRules } from "./resume.js";
import type { WorkerRule } from "./rule.js";
import { shutdownRules } from "./shutdown.js";
import { steerRules } from "./steer.js";
import { textRules } from "./text.js";
import { turnAdmissionRules } from "./turn-admission.js";
import { turnEndRules } from "./turn-end.js";

/** These rules bind a worker once its agent.ready has listed the capability, so their first fact is `ready`. */
function needing(capability: string, rules: WorkerRule[]): WorkerRule[] {
  return rules.map((rule) => ({ ...rule, capability }));
}

/** Every rule for workers, in the order of the specification. */
export const WORKER_RULES: readonly WorkerRule[] = [
  ...frameRules,
  ...envelopeRules,
  ...livenessRules,
  ...turnAdmissionRules,
  ...turnEndRules,
  ...counterRules,
  ...budgetRules,
  ...cancelRules,
  ...outputRules,
  ...textRules,
  ...shutdownRules,
  ...exitRules,
  ...launchRules,
  ...needing("dedupe", dedupeRules),
  ...needing("replay", replayRules),
  ...needing("steer", steerRules),
  ...needing("policy", [...policyRules, ...policyBudgetRules]),
  ...needing("meter", meterRules),
  ...needing("delegate", delegateRules),
  ...needing("approve", approveRules),
  ...needing("resume", resumeRules),
  ...needing("typed", typedRules),
  ...needing("attachments", attachmentRules),
  ...productionRules,
];
