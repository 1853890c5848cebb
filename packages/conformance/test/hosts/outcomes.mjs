import { randomUUID } from "node:crypto";
import { has } from "./switches.mjs";

/** Hands over what is in each parent's mailbox. A letter's `via` is the id under which it is on its way. */
export class Outcomes {
  constructor(tree) {
    this.tree = tree;
  }

  /** A wait withdraws the notices that the turn has not taken. */
  wait(agent, id, task) {
    const { any, timeout_ms: timeoutMs, again } = agent.heard;
    const replied = ({ via }) => has("hands-over-once-a-turn") && via in agent.current.replies;
    for (const letter of agent.record.mailbox) if (!replied(letter)) letter.via = undefined;
    const owed = (own) =>
      !own.record.outcome || agent.record.mailbox.some(({ outcome }) => outcome.task_id === own.record.id);
    const wait = { id, any, again, tasks: task ? [task] : this.tree.tasksOf(agent).filter(owed) };
    agent.wait = wait;
    const expire = () => {
      wait.expired = true;
      this.tree.review();
    };
    if (timeoutMs !== undefined && !has("ignores-wait-timeout")) setTimeout(expire, timeoutMs);
    if (!has("wait-is-stall")) agent.worker.stopWatching();
  }

  hear({ record, current }, type, payload) {
    const via = type === "turn.started" ? current.id : (payload.request_id ?? payload.command_id);
    if (via === undefined || record.mailbox === undefined) return;
    if (type === "request.ack" && has("notifies-after-wait")) return;
    if (type === "turn.steered" && has("ignores-steered")) return;
    if (["request.ack", "turn.steered", "turn.started"].includes(type))
      record.mailbox = record.mailbox.filter((letter) => letter.via !== via);
    if (payload.code === "steer_rejected") current.deaf = true;
    this.tree.review();
  }

  /** The outcomes of a notice that is about to start. */
  fill(record, turn) {
    return this.#post(record.mailbox, turn.id);
  }

  handOver(agent) {
    const { record, wait, current, worker } = agent;
    const letters = record.mailbox?.filter(({ via }) => via === undefined) ?? [];
    if (wait !== undefined && current !== undefined) this.#answer(agent);
    else if (letters.length === 0 || record.canceled || record.outcome || record.stopped) return;
    else if (current === undefined) {
      if (record.turns.every(({ settled }) => settled) && !has("never-wakes-parent"))
        record.turns.push({ id: randomUUID(), prompt: "Tasks have ended.", notice: true, state: "queued" });
    } else if (
      current.state === "running" &&
      !current.deaf &&
      worker.capabilities.includes("steer") &&
      !has("never-steers")
    ) {
      const id = randomUUID();
      worker.write("turn.steer", { text: "Tasks have ended.", outcomes: this.#post(letters, id) }, { message_id: id });
    }
  }

  #answer(agent) {
    const { record, wait } = agent;
    const ended = wait.tasks.filter((task) => task.record.outcome);
    const pending = wait.tasks.filter((task) => !task.record.outcome).map((task) => task.record.id);
    const due = pending.length === 0 || wait.expired || (wait.any && ended.length > 0 && !has("ignores-any"));
    if (!due || !(this.tree.hasSlot() || has("waiter-keeps-slot"))) return;
    const ids = ended.map((task) => task.record.id);
    const again = wait.again && !has("ignores-again");
    const copies = ended.filter((task) => task.record.parent !== record.id || again).map((task) => task.record.outcome);
    const letters = record.mailbox.filter(({ outcome, via }) => via === undefined && ids.includes(outcome.task_id));
    const outcomes = [...this.#post(letters, wait.id), ...copies];
    const delivered = ids.filter((id) => !outcomes.some(({ task_id }) => task_id === id));
    agent.wait = undefined;
    this.tree.reply(agent, wait.id, { result: { outcomes, pending: has("hides-pending") ? [] : pending, delivered } });
  }

  #post(letters, via) {
    for (const letter of letters) Object.assign(letter, { via, offered: true });
    return letters.map(({ outcome }) => outcome);
  }
}
