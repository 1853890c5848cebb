import { wireRules } from "../../acp/rules.js";
import { CANCEL_RULES } from "./cancel.js";
import { EXIT_RULES } from "./exit.js";
import { HANDSHAKE_RULES } from "./handshake.js";
import { PERMISSION_RULES } from "./permission.js";
import { PROMPT_RULES } from "./prompt.js";
import { REQUEST_RULES } from "./requests.js";
import { type AgentRule, rules } from "./rule.js";
import { SESSION_RULES } from "./session.js";
import { STOP_RULES } from "./stop.js";

export const AGENT_RULES: readonly AgentRule[] = [
  ...rules(...wireRules("agent", "acp-wire")),
  ...HANDSHAKE_RULES,
  ...REQUEST_RULES,
  ...PROMPT_RULES,
  ...STOP_RULES,
  ...CANCEL_RULES,
  ...PERMISSION_RULES,
  ...SESSION_RULES,
  ...EXIT_RULES,
];
