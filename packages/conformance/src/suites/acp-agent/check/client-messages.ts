// The params that the kit sends as a client, in the form of each version.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { AcpPromptStep } from "@turnwire/protocol/files";
import { type Fields, fieldsOf } from "../../../base/json.js";
import type { Conversation } from "../../acp/conversation.js";
import type { Version } from "../../acp/messages.js";
import { tagged } from "../tracking/tags.js";

const INFO = { name: "turnwire", version: "1" };
const NOTES = "These notes belong to a conformance check.\n";
/** A PNG of one grey pixel. */
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg==";

/** A split line is cut inside this character. */
export const WIDE_CHARACTER = "✓";

export const DISMISSED = { outcome: { outcome: "cancelled" } };

/** The kit advertises no capability, so the agent has to run commands by itself. */
export function initializeParams(protocolVersion: number): object {
  return protocolVersion === 1
    ? { protocolVersion, clientCapabilities: {}, clientInfo: INFO }
    : { protocolVersion, capabilities: {}, info: INFO };
}

export function promptText(tag: string): string {
  return `This is a conformance check ${WIDE_CHARACTER} ${tagged("prompt", tag)}`;
}

/** The blocks to send beside a prompt's text: one if the agent can take it, and otherwise none. */
export function extraBlocks(type: AcpPromptStep["content"], cwd: string, { agentOffer }: Conversation): object[] {
  const offered = fieldsOf(
    fieldsOf(agentOffer.agentCapabilities).promptCapabilities ??
      fieldsOf(fieldsOf(agentOffer.capabilities).session).prompt,
  );
  if (type === "image") return offered.image ? [{ type, mimeType: "image/png", data: PIXEL }] : [];
  if (type === undefined || (type === "resource" && !offered.embeddedContext)) return [];
  const path = join(cwd, "notes.txt");
  writeFileSync(path, NOTES);
  const file = { uri: pathToFileURL(path).href, mimeType: "text/plain" };
  return [type === "resource" ? { type, resource: { ...file, text: NOTES } } : { type, name: "notes.txt", ...file }];
}

/** The answer that picks the option of one kind. An option that the agent would remember is never picked. */
export function permissionAnswer({ options }: Fields, kind: "allow_once" | "reject_once"): object {
  const option = [options].flat().find((each) => fieldsOf(each).kind === kind);
  return option === undefined ? DISMISSED : { outcome: { outcome: "selected", optionId: fieldsOf(option).optionId } };
}

/** The requests that set a new session's mode and first config option to the values that they have already. */
export function settingRequests({ modes, configOptions }: Fields, version: Version): [string, object][] {
  const { currentModeId: modeId } = fieldsOf(modes);
  const option = [configOptions]
    .flat()
    .map(fieldsOf)
    .find(({ type }) => type === "select");
  const requests: [string, object][] = version === 1 && modeId !== undefined ? [["session/set_mode", { modeId }]] : [];
  if (option === undefined) return requests;
  const value = { configId: option.id ?? option.configId, value: option.currentValue };
  return [...requests, ["session/set_config_option", version === 1 ? value : { ...value, type: "id" }]];
}
