import type { HostHandlers } from "../tracking/facts.js";
import type { Agent } from "../tracking/state.js";
import { judgeLaunchCounters } from "./launch-counters.js";
import { type HostChecker, type HostRule, hostRules } from "./rule.js";
import { type EventFlaw, strayScenario } from "./strays.js";

/** The rule holds if an agent's prompts end as they should although its worker wrote strays with this flaw. */
export function despiteStrays(c: HostChecker, flaw: EventFlaw): HostHandlers {
  const tested = new WeakSet<Agent>();
  return {
    stray({ worker, stray }) {
      if (stray.flaw !== flaw) return;
      // Repeated strays test one of the host's timers, and the rule about that timer is the first suspect.
      if (stray.repeated) return c.mayExplainLaterFaults();
      tested.add(worker.agent);
      c.takeBlameForLaterFaults();
      for (const prompt of worker.agent.prompts) if (prompt.outcome === undefined) c.holdIfHandled(prompt);
    },
    asked: ({ prompt }) => tested.has(prompt.agent) && c.holdIfHandled(prompt),
    launched: ({ worker }) => tested.has(worker.agent) && judgeLaunchCounters(c, worker, ["delivery:restarts-worker"]),
  };
}

function strayRule(flaw: EventFlaw): Pick<HostRule, "scenarios" | "check"> {
  return { scenarios: [strayScenario(flaw)], check: (c) => despiteStrays(c, flaw) };
}

/** The rules on events that look real, and that a host must not act on. */
export const readerStrayRules = hostRules(
  {
    id: "reader:other-version",
    level: "MUST",
    text: "A host takes an event whose `version` is not 1 for a line that is no message, whatever its type is and whenever it comes.",
    hint: "Test that version is the number 1 before you look at the type.",
    unseen: "No worker wrote an event of another version.",
    ...strayRule("version"),
  },
  {
    id: "reader:drops-bad-line",
    level: "MUST",
    text: "A host doesn't act on a line that has invalid UTF-8, is longer than 16 MiB or nests more than 256 objects and arrays, even if it could be read as an event.",
    hint: "Decode strictly, without replacement characters, and test the length and the depth before you act on a line.",
    unseen: "No worker wrote an event in a line that must be dropped.",
    ...strayRule("unreadable"),
  },
  {
    id: "reader:foreign-id",
    level: "MUST",
    text: "An event that names a command and a turn which the host doesn't know changes none of its turns. It doesn't start or end one, and gives none an outcome.",
    hint: "Compare command_id, or turn_id where there is none, with that of the turn in flight, for every type of event.",
    unseen: "No worker wrote an event with the ids of an unknown turn.",
    ...strayRule("foreign"),
  },
  {
    id: "reader:misplaced-event",
    level: "SHOULD",
    text: "A host ignores an event that comes a second time or too late, such as a second result, or the `agent.idle` of an earlier turn while another is running.",
    hint: "Act on an event only in the state that awaits it and only if it has the running turn's id. Never change an outcome.",
    unseen: "No worker wrote an event out of its place.",
    ...strayRule("misplaced"),
  },
  {
    id: "reader:wrong-shape",
    level: "SHOULD",
    text: "An event whose payload doesn't fit its schema costs at most its own turn. The host lives on, and so does the agent's queue.",
    hint: "Test the type of the payload and of each field that you use. Take a field of the wrong type for absent, or drop the event.",
    unseen: "No worker wrote an event of the wrong shape.",
    ...strayRule("shape"),
  },
);
