import type { Launch } from "@turnwire/protocol";
import { fieldsOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import { isOversized, TEMPLATED_ARGUMENTS, type Worker } from "../tracking/state.js";
import { listOf } from "../tracking/tree.js";
import { hostRules } from "./rule.js";
import { CRASH, HOLD, QUEUE, SEND, SPAWN, STOP, send, spawn, TWO_TURNS } from "./steps.js";

const MAX_INBOX_BYTES = 99;
const TEMPLATED = { steps: [spawn({ traits: ["templated"], max_turns: 5 })] };
/**
 * The capability that each command belongs to. request.reply is not listed, because a host sends one even to refuse a
 * request whose capability the worker lacks.
 */
const NEEDED_CAPABILITY = new Map([
  ["turn.steer", "steer"],
  ["agent.ack", "replay"],
  ["agent.attach", "replay"],
]);

/** What is wrong with a launch, as the end of a sentence that begins with "Expected". */
function launchFault(worker: Worker, launch: Launch, task: boolean, others: readonly Launch[]): string | undefined {
  const { maxTurns, workers } = worker.agent;
  const { max_turns, epoch, inbox, state_dir, lifetime_turns, current_run_turns } = launch;
  const before = workers.at(-2)?.launch;
  if (max_turns !== undefined && maxTurns > 0 && max_turns !== maxTurns)
    return `the agent's max_turns of ${maxTurns}, but the launch has ${max_turns}`;
  if (workers.length === 1 && worker.life === 0 && !task && (lifetime_turns || current_run_turns))
    return "the counters of a new agent to be 0";
  if (epoch !== undefined && before?.epoch !== undefined && epoch <= before.epoch && workers.at(-2)?.contacted)
    return `an epoch above ${before.epoch}, which the launch before had, but this one has ${epoch}`;
  if (inbox !== undefined && Buffer.byteLength(inbox) > MAX_INBOX_BYTES)
    return `an inbox path under 100 bytes, but it has ${Buffer.byteLength(inbox)}`;
  if (state_dir === undefined) return undefined;
  return others.some((other) => other.state_dir === state_dir) ? "a state_dir that no other agent has" : undefined;
}

/** The rules on the values in a host's launches and commands, beyond their schemas. */
export const commandRules = hostRules(
  {
    id: "delivery:launch-values",
    level: "MUST",
    text: "In a launch, `max_turns` is the agent's budget, a new agent's counters are 0, `epoch` is higher than the one before, `inbox` has under 100 bytes, and `state_dir` is the agent's own. A host may leave each of them out.",
    hint: "Build the launch from the agent's stored record, and raise the epoch before each launch.",
    unseen: "The host launched no worker.",
    scenarios: [{ steps: [spawn({ max_turns: 5 }), spawn({ agent: "a2" }), CRASH, SEND] }],
    check: (c) => ({
      launched({ worker, record }) {
        if (!c.state.driven) return;
        const others = [...c.state.agents.values()].filter((agent) => agent !== worker.agent);
        const launches = others.flatMap(({ workers }) => workers.at(-1)?.launch ?? []);
        const fault = launchFault(worker, worker.launch ?? {}, record.task !== undefined, launches);
        if (fault === undefined) c.hold();
        else c.violateAndContinue(`Expected ${fault}.`, worker.spawn, [worker.agent.workers.at(-2)?.spawn]);
      },
    }),
  },
  {
    id: "delivery:no-shell",
    level: "MUST",
    text: "A host launches a worker without a shell, so each argument reaches the worker as it was given.",
    hint: "Pass the program and its arguments as a list, and don't join them into one string.",
    unseen: "No worker had an argument that a shell would change.",
    scenarios: [TEMPLATED],
    check: (c) => ({
      launched({ worker, record: { args } }) {
        if (args?.includes(TEMPLATED_ARGUMENTS.shellWords)) c.hold();
        else if (args) c.violateAndContinue(`Expected the argument ${TEMPLATED_ARGUMENTS.shellWords}`, worker.spawn);
      },
    }),
  },
  {
    id: "delivery:placeholders",
    level: "SHOULD",
    text: "A host replaces each `{agent_id}`, `{max_turns}` and other name of a launch field in a worker's arguments.",
    hint: "Before each launch, replace every name in braces that is a field of the launch, and leave other braces alone.",
    unseen: "No worker had an argument with a placeholder.",
    scenarios: [TEMPLATED],
    check: (c) => ({
      launched({ worker: { agent, launch, spawn: line }, record: { args } }) {
        const isFilled = ([id = "", turns, again]: string[]): boolean =>
          turns === `${agent.maxTurns}` && again === id && id === (launch?.agent_id ?? id.replace("{", ""));
        if (args?.some((argument) => isFilled(argument.split(/\/(\d+)\//)))) c.hold();
        else if (args) c.violateAndContinue(`Expected ${TEMPLATED_ARGUMENTS.placeholders} to be filled in.`, line);
      },
    }),
  },
  {
    id: "delivery:oversized-prompt",
    level: "SHOULD",
    text: "A host refuses or fails a prompt that doesn't fit in a line of 16 MiB, and goes on with the next one.",
    hint: "Measure the prompt as JSON before you accept it, and leave room for the envelope. The driver must be able to read so long a request too.",
    unseen: "No prompt was too long for a line.",
    scenarios: [{ steps: [SPAWN, send({ prompt: "oversized" }), SEND] }],
    check: (c) => ({
      asked({ prompt }) {
        if (isOversized(prompt)) c.takeBlameForLaterFaults();
        else if (prompt.agent.prompts.some(isOversized)) c.holdIfHandled(prompt);
      },
      command({ worker, line, decoded }) {
        if (decoded.kind === "invalid" && worker.agent.prompts.some(isOversized))
          c.violate("Expected no line of more than 16 MiB, since a worker drops it.", line);
      },
    }),
  },
  {
    id: "delivery:envelope-ids",
    level: "MUST",
    text: "Each command has the `agent_id` of its worker's launch, and a `message_id` that no different command to that worker had.",
    hint: "Make a new message_id for each command, and keep the old one only to send the same command again.",
    unseen: "No worker was sent two commands.",
    scenarios: [{ steps: [SPAWN, HOLD, { do: "cancel", agent: "a1" }, SEND, STOP] }],
    check(c) {
      const sent = new WeakMap<Worker, Map<unknown, { type: string; line: Line }>>();
      return {
        command({ worker, line, decoded }) {
          // Judge only a live check, because a recording may go on for days, and its ids would fill the memory.
          if (decoded.kind !== "message" || !c.state.driven) return;
          const { type, message_id: id, agent_id: agentId } = decoded.message;
          // An id that is missing breaks delivery:well-formed.
          if (!id || !agentId) return;
          const known = sent.get(worker) ?? new Map<unknown, { type: string; line: Line }>();
          const earlier = known.get(id);
          sent.set(worker, known.set(id, { type, line }));
          if (agentId !== (worker.launch?.agent_id ?? agentId))
            c.violateAndContinue("Expected the agent_id that the worker was launched with.", line, [worker.spawn]);
          else if (earlier !== undefined && earlier.type !== type)
            c.violateAndContinue("Expected a new message_id for a different command.", line, [earlier.line]);
          else if (known.size > 1) c.hold();
        },
      };
    },
  },
  {
    id: "delivery:only-listed",
    level: "MUST",
    text: "A host sends the commands of a capability only to a worker that lists it.",
    hint: "Keep the capabilities of each launch's agent.ready, and test them before turn.steer, agent.ack and agent.attach.",
    unseen: "The host sent nothing to a worker that was ready.",
    scenarios: [TWO_TURNS],
    check: (c) => ({
      command({ worker: { capabilities, ready }, line, decoded }) {
        if (decoded.kind !== "message" || capabilities === undefined || !c.state.driven) return;
        const needed = NEEDED_CAPABILITY.get(decoded.message.type);
        if (needed === undefined || capabilities.includes(needed)) c.hold();
        else
          c.violateAndContinue(`Expected no ${decoded.message.type}: the worker doesn't list ${needed}.`, line, [
            ready,
          ]);
      },
    }),
  },
  {
    id: "delivery:settled-is-final",
    level: "MUST",
    text: "A host never sends a start again whose command id it has listed in `settled`.",
    hint: "List an id only after you have stored the outcome of its turn.",
    unseen: "The host sent no start.",
    scenarios: [QUEUE],
    check(c) {
      const listed = new Map<string, Line>();
      return {
        command({ worker, line, decoded }) {
          if (decoded.kind !== "message" || decoded.message.type !== "turn.start" || !c.state.driven) return;
          const key = (id: unknown): string => JSON.stringify([worker.agent.name, id]);
          for (const id of listOf(fieldsOf(decoded.message.payload).settled)) listed.set(key(id), line);
          const settled = listed.get(key(decoded.message.message_id));
          if (settled === undefined) c.hold();
          else
            c.violateAndContinue("Expected no start with an id that the host has listed as settled.", line, [settled]);
        },
      };
    },
  },
);
