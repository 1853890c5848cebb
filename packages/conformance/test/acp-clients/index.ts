import { fileURLToPath } from "node:url";

const pathOf = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** The test client with these switches, which may be several in one string. */
export const testClient = (switches = "") => ({
  command: [process.execPath, pathOf("client.mjs"), "{agent}", "{prompt}", ...switches.split(" ").filter(Boolean)],
});

/** For each rule, the switches that make the test client break it and no other. */
export const CLIENT_MUTANTS = {
  "acp-client-wire:json": ["banner"],
  "acp-client-wire:jsonrpc": ["no-jsonrpc"],
  "acp-client-wire:response-id": ["answers-twice", "answers-notifications"],
  "acp-client-wire:schema": ["no-servers", "version-as-text"],
  "acp-client-wire:known-method": ["own-method"],
  "acp-client-setup:initialize-first": ["does-not-wait"],
  "acp-client-setup:client-info": ["nameless"],
  "acp-client-setup:unknown-version": ["any-version"],
  "acp-client-setup:absolute-paths": ["relative-cwd"],
  "acp-client-setup:session-first": ["own-session"],
  "acp-client-setup:advertised-only": ["always-loads"],
  "acp-client-setup:prompt-content": ["sends-image"],
  "acp-client-request:answered": ["ignores-unknown-requests", "ignores-id-0", "dies-of-unknown-request"],
  "acp-client-request:unknown-method": ["wrong-code"],
  "acp-client-request:permission": ["guesses-option", "no-permissions"],
  "acp-client-read:split-lines": ["drops-partial-lines", "decodes-each-read"],
  "acp-client-read:joined-lines": ["one-line-per-read", "breaks-at-u2028"],
  "acp-client-read:long-lines": ["small-buffer"],
  "acp-client-read:unknown-updates": ["dies-of-unknown-update"],
  "acp-client-read:unknown-notifications": ["dies-of-unknown-notification"],
  "acp-client-read:standard-error": ["leaves-stderr-unread"],
  "acp-client-cancel:pending-permission": ["waits-for-user forgets-permissions", "waits-for-user rejects-on-cancel"],
  "acp-client-cancel:crossing-permission": ["allows-after-cancel"],
  "acp-client-turn:awaited": ["leaves-after-a-pause"],
  "acp-client-turn:ends": ["ignores-errors"],
  "acp-client-process:agent-crash": ["ignores-crash"],
  "acp-client-process:held-pipe": ["waits-for-pipe"],
  "acp-client-process:agent-stopped": ["only-closes-input"],
  "acp-client-process:agent-killed": ["never-kills"],
  "acp-client-fs:read": ["lines-from-0"],
  "acp-client-fs:write": ["never-creates", "appends"],
  "acp-client-terminal:output": ["keeps-the-start"],
  "acp-client-terminal:whole-characters": ["cuts-characters"],
  "acp-client-terminal:kill": ["kill-does-nothing"],
  "acp-client-terminal:release": ["release-does-not-kill"],
};
