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

/** The `result` of the reply to each request that has one. These are published, and have no validator here. */
export interface ResultTypes {
  "task.spawn.result": RequestResults["task.spawn"];
  "task.wait.result": RequestResults["task.wait"];
  "task.list.result": RequestResults["task.list"];
  "approval.request.result": RequestResults["approval.request"];
  "step.list.result": RequestResults["step.list"];
  "plan.step.result": RequestResults["plan.step"];
}
