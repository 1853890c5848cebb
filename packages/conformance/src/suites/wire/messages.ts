// What both suites need to know about the records of a turnwire transcript.

import { type Decoded, decode } from "@turnwire/protocol";
import type { TranscriptRecord } from "@turnwire/protocol/files";
import type { Fields } from "../../base/json.js";
import type { Line } from "../../engine/evidence.js";

/** The object on a line that has a `type`, even if it is not of this version. */
export function envelopeOf(decoded: Decoded): (Fields & { type: string }) | undefined {
  if (decoded.kind === "blank") return undefined;
  return decoded.kind === "message" ? decoded.message : decoded.value;
}

/** The message on a line that a worker wrote. */
export function eventOf(record: TranscriptRecord): ReturnType<typeof envelopeOf> {
  return record.from === "worker" ? envelopeOf(decode({ text: record.line })) : undefined;
}

/** Completes "The worker ...", for its exit or its agent.exited. */
export function describeEnd({ record }: Line): string {
  if (record.from !== "os") return "sent agent.exited";
  return record.signal ? `died of ${record.signal}` : `exited with code ${record.code}`;
}

/** Whether a record is about a worker, and not about the kit or the driver in a check of a host. */
export function isAboutWorker(record: TranscriptRecord): boolean {
  if (record.from !== "os") return record.from === "host" || record.from === "worker";
  return record.event !== "waited" && !record.event.startsWith("driver-");
}

/** A key that is the same for all the records of one worker process. */
export function processKey({ agent = "", process }: TranscriptRecord): string {
  return process === undefined ? agent : `${agent}\n${process}`;
}
