import type { AcpAgentReplay } from "./acp-agent-replay.js";
import type { AcpClientReplay } from "./acp-client-replay.js";
import type { AcpScript } from "./acp-script.js";
import type { Baseline } from "./baseline.js";
import type { DriverAnswer, DriverGreeting, DriverRequest } from "./driver.js";
import type { HostReplay } from "./host-replay.js";
import type { Replay } from "./replay.js";
import type { Report } from "./report.js";
import type { TranscriptHeader, TranscriptRecord } from "./transcript.js";

/** What the tools store, and say to a driver. These validators are behind `@turnwire/protocol/files`. */
export interface FileTypes {
  "transcript-header": TranscriptHeader;
  "transcript-record": TranscriptRecord;
  report: Report;
  baseline: Baseline;
  replay: Replay;
  "host-replay": HostReplay;
  "acp-client-replay": AcpClientReplay;
  "acp-script": AcpScript;
  "acp-agent-replay": AcpAgentReplay;
  "driver-greeting": DriverGreeting;
  "driver-request": DriverRequest;
  "driver-answer": DriverAnswer;
}
