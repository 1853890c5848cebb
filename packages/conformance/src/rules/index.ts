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
import { shutdownRules } from "./worker/shutdown.js";
import { turnAdmissionRules } from "./worker/turn-admission.js";
import { turnEndRules } from "./worker/turn-end.js";

/** Every rule, in the order of the specification. */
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
];

const advice = new Set(RULES.filter(({ level }) => level === "SHOULD").map(({ id }) => id));

export function isAdvice(id: string): boolean {
  return advice.has(id);
}
