import type { Baseline } from "../files/baseline.js";
import type { DriverAnswer, DriverGreeting, DriverRequest } from "../files/driver.js";
import type { HostReplay } from "../files/host-replay.js";
import type { Replay } from "../files/replay.js";
import type { Report } from "../files/report.js";
import type { TranscriptHeader, TranscriptRecord } from "../files/transcript.js";
import type { CommandPayloads } from "../messages/commands.js";
import type { Counters } from "../messages/counters.js";
import type { Envelope } from "../messages/envelope.js";
import type { EventPayloads } from "../messages/events.js";
import type { Launch } from "../messages/launch.js";
import type { RequestResults } from "../messages/requests.js";
import type { Script } from "../messages/script.js";

/** What a worker needs to read. These validators load with the main entry point. */
export interface WireTypes extends CommandPayloads, EventPayloads {
  envelope: Envelope;
  counters: Counters;
  launch: Launch;
  script: Script;
}

/** What the tools store, and say to a driver. These validators are behind `@turnwire/protocol/files`. */
export interface FileTypes {
  "transcript-header": TranscriptHeader;
  "transcript-record": TranscriptRecord;
  report: Report;
  baseline: Baseline;
  replay: Replay;
  "host-replay": HostReplay;
  "driver-greeting": DriverGreeting;
  "driver-request": DriverRequest;
  "driver-answer": DriverAnswer;
}

/** The `result` of the reply to each request that has one. These are published, and have no validator here. */
export interface ResultTypes {
  "task.spawn.result": RequestResults["task.spawn"];
  "task.wait.result": RequestResults["task.wait"];
  "task.list.result": RequestResults["task.list"];
  "approval.request.result": RequestResults["approval.request"];
  "plan.step.result": RequestResults["plan.step"];
}
