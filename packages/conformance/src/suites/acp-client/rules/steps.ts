import type { AcpClientScenario, AcpClientStep } from "@turnwire/protocol/files";

export const SAY: AcpClientStep = { say: "Hello." };
/** Any answer to this request shows that the client has read the lines before it. No client has the method. */
export const PING: AcpClientStep = { request: "_turnwire/ping" };
export const ASK: AcpClientStep = { tool: "Check the spelling", ask: true };
export const CRASH: AcpClientStep = { exit: 1 };
export const CHILD: AcpClientStep = { child: true };
/** It has characters of two, three and four bytes. */
export const VARIED_TEXT = "Olá, 世界 🌍.";

export const PLAIN_TURN: AcpClientScenario = { steps: [SAY] };
