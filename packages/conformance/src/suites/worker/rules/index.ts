import { budgetRules } from "./budget.js";
import { cancelRules } from "./cancel.js";
import { capabilityRules } from "./capabilities.js";
import { counterRules } from "./counter.js";
import { envelopeRules } from "./envelope.js";
import { exitRules } from "./exit.js";
import { frameRules } from "./frame.js";
import { livenessRules } from "./liveness.js";
import { outputRules } from "./output.js";
import { productionRules } from "./production.js";
import type { WorkerRule } from "./rule.js";
import { shutdownRules } from "./shutdown.js";
import { turnAdmissionRules } from "./turn-admission.js";
import { turnEndRules } from "./turn-end.js";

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
  ...shutdownRules,
  ...exitRules,
  ...capabilityRules,
  ...productionRules,
];
