import { wireRules } from "../../acp/rules.js";
import { CANCEL_RULES } from "./cancel.js";
import { READING_RULES } from "./reading.js";
import { REQUEST_RULES } from "./requests.js";
import { type ClientRule, clientRules } from "./rule.js";
import { SERVICE_RULES } from "./services.js";
import { SETUP_RULES } from "./setup.js";
import { ASK, PING } from "./steps.js";
import { TURN_RULES } from "./turn.js";

/** The client has to write every kind of message for this, and to leave a notification unanswered. */
const EVERY_KIND = { steps: [{ notify: "_turnwire/notice" }, PING, ASK] };

export const CLIENT_RULES: readonly ClientRule[] = [
  ...clientRules(...wireRules("client", "acp-client-wire").map((rule) => ({ ...rule, scenarios: [EVERY_KIND] }))),
  ...SETUP_RULES,
  ...REQUEST_RULES,
  ...READING_RULES,
  ...CANCEL_RULES,
  ...TURN_RULES,
  ...SERVICE_RULES,
];
