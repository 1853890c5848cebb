import { fileURLToPath } from "node:url";
import type { CheckAcpAgentOptions } from "../../src/index.js";

/** The options that check the test agent with some switches, such as "v2 chatty". With "sdk", it uses the official SDK. */
export function testAgent(switches = ""): Pick<CheckAcpAgentOptions, "command" | "env"> {
  const names = switches.split(" ").filter(Boolean);
  const program = fileURLToPath(new URL(names.includes("sdk") ? "sdk-agent.mjs" : "agent.mjs", import.meta.url));
  return { command: [process.execPath, program, ...names], env: { AGENT_STORE: "{state_dir}" } };
}

/** For each rule, the switches of the agents that break it, and no other rule. */
export const AGENT_MUTANTS: Record<string, string[]> = {
  "acp-wire:json": ["banner"],
  "acp-wire:jsonrpc": ["no-jsonrpc"],
  "acp-wire:response-id": ["responds-twice"],
  "acp-wire:schema": ["bad-update"],
  "acp-wire:known-method": ["custom-method"],
  "acp-init:answered": ["never-initializes", "crashes-at-start"],
  "acp-init:version": ["echoes-version", "fails-on-new-version"],
  "acp-init:info": ["no-info"],
  "acp-init:client-capabilities": ["reads-file", "unadvertised-notice"],
  "acp-rpc:answered": ["ignores-unknown-requests"],
  "acp-rpc:unknown-method": ["wrong-error-code"],
  "acp-rpc:unknown-notification": ["crashes-on-notification"],
  "acp-rpc:survives-garbage": ["crashes-on-garbage"],
  "acp-rpc:split-lines": ["decodes-each-read"],
  "acp-rpc:unknown-session": ["accepts-any-session"],
  "acp-prompt:ends": ["hangs-after-tool"],
  "acp-prompt:lifecycle": ["v2 no-user-message"],
  "acp-prompt:output": ["drops-text", "repeats-text"],
  "acp-prompt:resource-link": ["rejects-resource_link"],
  "acp-prompt:advertised-content": ["rejects-image"],
  "acp-prompt:tool-reported": ["tool-never-completes"],
  "acp-stop:end-turn": ["wrong-stop-reason"],
  "acp-stop:token-limit": ["hides-token-limit"],
  "acp-stop:refusal": ["hides-refusal"],
  "acp-stop:model-error": ["hides-model-error"],
  "acp-cancel:early": ["registers-late"],
  "acp-cancel:before-answer": ["fails-on-cancel"],
  "acp-cancel:mid-stream": ["end-turn-in-stream"],
  "acp-cancel:during-tool": ["end-turn-in-tool"],
  "acp-cancel:permission-pending": ["end-turn-in-permission"],
  "acp-cancel:no-late-update": ["late-update"],
  "acp-cancel:model-closed": ["keeps-model-open"],
  "acp-cancel:command-stopped": ["leaves-command"],
  "acp-cancel:next-prompt": ["breaks-after-cancel"],
  "acp-cancel:idle": ["keeps-idle-cancel"],
  "acp-permission:waits": ["runs-before-answer"],
  "acp-permission:rejected": ["runs-when-rejected"],
  "acp-permission:cancelled": ["runs-when-cancelled"],
  "acp-permission:denied": ["v2 only-v2 runs-when-rejected"],
  "acp-session:unique-id": ["one-session-id"],
  "acp-session:cwd": ["ignores-cwd"],
  "acp-session:separate": ["shares-history minimal", "cancels-all"],
  "acp-session:remembers": ["forgets"],
  "acp-session:load-replays": ["replays-only-answers", "replays-late"],
  "acp-session:load-after-kill": ["stores-on-close"],
  "acp-session:resume-silent": ["resume-replays"],
  "acp-session:close-cancels": ["close-keeps-turn"],
  "acp-session:advertised": ["lacks-resume"],
  "acp-session:list": ["lists-nothing", "keeps-deleted"],
  "acp-exit:stays-up": ["exits-after-turn"],
  "acp-exit:end-of-input": ["ignores-end-of-input"],
  "acp-exit:sigterm": ["ignores-sigterm"],
  "acp-exit:no-orphans": ["leaves-orphans"],
};
