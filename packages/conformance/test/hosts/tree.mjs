// The test host's trees: who may spawn what, tokens, slots and cancels. `outcomes.mjs` hands the results over.
import { Outcomes } from "./outcomes.mjs";
import { has } from "./switches.mjs";

const refuse = (code, message = code) => ({ error: { code, message } });
const tokensOf = (usage) => usage.input_tokens + (has("counts-only-input") ? 0 : usage.output_tokens);

export class Tree {
  limits = {};
  definitions = {};
  #outcomes = new Outcomes(this);
  #due = false;

  /** `create` makes an agent of a record's own fields. */
  constructor(host, agents, create) {
    Object.assign(this, { host, agents, create });
  }

  parentOf = ({ record }) => this.agents.get(record.parent);
  tasksOf = ({ record }) => [...this.agents.values()].filter((other) => other.record.parent === record.id);
  below = (agent) => this.tasksOf(agent).flatMap((task) => [task, ...this.below(task)]);
  above = (agent) => (this.parentOf(agent) ? [this.parentOf(agent), ...this.above(this.parentOf(agent))] : []);
  rootOf = (agent) => this.above(agent).at(-1) ?? agent;

  hasSlot() {
    const holds = (agent) => agent.current && (!agent.wait || has("waiter-keeps-slot"));
    return [...this.agents.values()].filter(holds).length < (this.limits.max_running ?? Infinity);
  }

  /** The turns before it must be paid for first. */
  mayStart({ record: { delegates, turns } }, next) {
    return (
      delegates === undefined ||
      (this.hasSlot() && turns.every((turn) => turn === next || turn.settled || turn.state === "queued"))
    );
  }

  /** What turn.start has beside the prompt, or undefined if this worker must not get it. */
  termsFor({ record, worker }, turn) {
    if (record.delegates === undefined) return {};
    const { denies, free, turns, parent } = record;
    const own = record.denied_tools?.length > 0;
    const bound = has("checks-own-denies-only")
      ? own
      : denies.length > 0 || (free !== undefined && !has("budget-fails-open"));
    if (!worker.capabilities.includes("policy")) return bound ? undefined : {};
    const forgotten = has("denies-only-at-first") && parent && turn !== turns[0];
    const names = has("shows-all-definitions") ? Object.keys(this.definitions) : record.delegates;
    return {
      policy: {
        denied_tools: forgotten ? [] : denies,
        token_budget: free,
        token_ceiling: worker.capabilities.includes("meter") ? free : undefined,
      },
      delegates: names.length > 0 && !has("hides-roster") ? names.map((name) => ({ name })) : undefined,
      outcomes: turn.notice && this.#outcomes.fill(record, turn),
    };
  }

  hear(agent, { type, message_id: id, payload }) {
    const turn = agent.current;
    if (turn === undefined) return;
    if (type === "turn.result" && payload.usage) turn.used = tokensOf(payload.usage);
    else if (type.startsWith("task.") || type === "usage.report") this.#request(agent, turn, id, type, payload);
    else this.#outcomes.hear(agent, type, payload);
  }

  reply(agent, id, answer) {
    agent.current.replies[id] = answer;
    this.host.save();
    for (let times = has("replies-twice") ? 2 : 1; times > 0; times--)
      agent.worker.write("request.reply", { request_id: id, ...answer });
  }

  /** Cancels all below an agent, and with `itself` the agent too. */
  cancel(agent, itself) {
    const below = has("cancels-one-level") ? this.tasksOf(agent).slice(0, itself ? 0 : undefined) : this.below(agent);
    for (const { record, current, worker } of itself ? [agent, ...below] : below) {
      if (record.outcome !== undefined) continue;
      if (has("cancel-spares-queued") && current === undefined) continue;
      record.canceled = true;
      for (const turn of record.turns) if (turn.state === "queued") turn.state = "canceled";
      if (current === undefined) continue;
      current.canceling = true;
      worker?.write("turn.cancel", { cause: has("cascades-as-user") ? "user" : "parent" });
    }
    this.review();
  }

  /** Looks at every tree again, once whatever is under way has been done. */
  review() {
    if (this.#due || !Object.values(this.definitions).some(({ delegates }) => delegates)) return;
    this.#due = true;
    queueMicrotask(() => {
      const deepestFirst = [...this.agents.values()].reverse();
      for (const agent of deepestFirst) this.#settle(agent);
      for (const agent of deepestFirst) this.#outcomes.handOver(agent);
      for (const agent of this.agents.values()) agent.advance();
      this.#due = false;
    });
  }

  #settle(agent) {
    const { record } = agent;
    for (const turn of record.turns) {
      if (turn.settled || ["queued", "sent", "running"].includes(turn.state)) continue;
      turn.settled = true;
      agent.wait = undefined;
      for (const letter of record.mailbox ?? []) letter.via = undefined;
      if (has("forgets-unacknowledged")) record.mailbox = record.mailbox?.filter(({ offered }) => !offered);
      const lost = turn.turnId !== undefined && turn.used === undefined && !has("refunds-lost-worker");
      const reported = has("lost-meter-forfeits-all") ? undefined : turn.reported;
      const charge = lost ? (reported ?? record.free) : (turn.used ?? 0);
      if (record.free !== undefined) record.free -= lost && has("forgets-reports") ? 0 : charge;
      if (turn.state === "failed" && has("cancels-tasks-of-the-failed")) this.cancel(agent, false);
    }
    if (record.refund > 0 && agent.current === undefined)
      Object.assign(record, { free: record.free + record.refund, refund: 0 });
    const parent = this.parentOf(agent);
    const live = this.tasksOf(agent).some((task) => task.record.outcome === undefined);
    const due = (live || (record.mailbox?.length > 0 && !record.canceled)) && !has("ends-before-its-tasks");
    if (parent === undefined || record.outcome || due || record.turns.some(({ settled }) => !settled)) return;
    const all = record.turns.slice(record.covered ?? 0);
    const worst = ["failed", "canceled"].flatMap((status) => all.filter((turn) => turn.state === status))[0];
    const { state, used } = has("last-turn-hides-failure") ? all.at(-1) : (worst ?? all.at(-1));
    const { value } = (has("value-of-last-turn") ? all.at(-1) : all.findLast((turn) => turn.value)) ?? {};
    const output = all
      .slice(has("keeps-last-output-only") ? -1 : 0)
      .map((turn) => turn.output ?? "")
      .join("\n");
    record.outcome = { task_id: record.id, agent: record.name, status: record.canceled ? "canceled" : state, output };
    Object.assign(record.outcome, { value, truncated: output.includes("truncated]") && !has("hides-truncation") });
    parent.record.mailbox.push({ outcome: record.outcome });
    if (has("stops-ended-tasks")) agent.worker?.shutDown("targeted");
    const refund = has("never-refunds") ? 0 : record.free * (has("refunds-twice") ? 2 : 1);
    const account = has("refunds-between-turns") ? "refund" : "free";
    if (parent.record.free !== undefined) parent.record[account] = (parent.record[account] ?? 0) + refund;
    const policy = has("always-cancels-siblings") ? "cancel-siblings" : parent.record.sibling_policy;
    const failed =
      record.outcome.status === "failed" &&
      (used === undefined ? !has("crash-spares-siblings") : !has("failure-spares-siblings"));
    if (failed && policy === "cancel-siblings") this.cancel(parent, false);
  }

  #request(agent, turn, id, type, payload) {
    turn.replies ??= {};
    if (id in turn.replies && !has("repeats-take-effect")) {
      if (turn.replies[id] !== null && !has("ignores-repeats"))
        agent.worker.write("request.reply", { request_id: id, ...turn.replies[id] });
      return;
    }
    turn.replies[id] = null;
    const answer = this.#answer(agent, turn, id, type, payload);
    if (answer !== undefined) this.reply(agent, id, answer);
    this.review();
  }

  #answer(agent, turn, id, type, payload) {
    if (turn.canceling && !has("spawns-while-canceling"))
      return has("silent-while-canceling") ? undefined : refuse("turn_ended");
    if (type === "task.spawn") return this.#spawn(agent, payload);
    if (type === "usage.report") {
      if (has("reports-are-requests") && Object.keys(turn.replies).length > 64) return refuse("too_many_requests");
      turn.reported = tokensOf(payload.usage);
      return { result: {}, token_budget: agent.record.free };
    }
    const below = this.below(agent);
    if (type === "task.list") {
      const shown = has("lists-every-task") ? [...this.agents.values()].filter(this.parentOf) : below;
      const entry = ({ record: { id: task_id, parent, name, outcome } }) => ({
        task_id,
        parent_id: parent,
        agent: name,
        status: outcome?.status ?? "running",
      });
      return { result: { tasks: shown.map(entry) } };
    }
    const named = payload.task_id ?? payload.task_ids?.[0];
    const reach = has("reaches-whole-tree")
      ? this.below(this.rootOf(agent))
      : has("reaches-only-children")
        ? this.tasksOf(agent)
        : below;
    const task = reach.find(({ record }) => record.id === named);
    if (named !== undefined && task === undefined && has("crashes-on-foreign-task")) throw new Error("No such task.");
    if (named !== undefined && task === undefined) return refuse("not_your_task");
    if (type === "task.wait") return this.#outcomes.wait(agent, id, task);
    if (type === "task.cancel") this.cancel(has("cancels-whole-family") ? agent : task, !has("cancels-whole-family"));
    else if (task.record.outcome !== undefined) return this.#continue(agent, task, payload);
    else if (task.record.canceled) return refuse("task_ended");
    else if (
      task.record.max_turns > 0 &&
      task.record.turns.length >= task.record.max_turns &&
      !has("accepts-past-max-turns")
    )
      return refuse("max_turns");
    else
      for (let times = has("drops-messages") ? 0 : has("doubles-messages") ? 2 : 1; times > 0; times--)
        task.send(payload.text, false);
    return { result: {} };
  }

  #continue(agent, task, { text, usage }) {
    const { record } = task;
    const parent = this.parentOf(task).record;
    if (parent.outcome && has("wrong-code-for-ended")) return refuse("not_now");
    if (has("refuses-to-continue") || parent.outcome || parent.canceled) return refuse("task_ended");
    // Only its own reply can tell a turn that its budget has shrunk.
    const grant = parent === agent.record ? Math.floor((parent.free - tokensOf(usage)) / 2) : 0;
    if (parent.free === undefined ? record.free <= 0 : grant < 1) return refuse("budget_exhausted");
    const live = this.tasksOf(this.parentOf(task)).filter((other) => other.record.outcome === undefined);
    if (live.length >= (this.limits.max_children ?? Infinity)) return refuse("width_exceeded");
    const unheard = parent.mailbox.filter(({ outcome }) => outcome.task_id === record.id);
    parent.mailbox = parent.mailbox.filter((letter) => !unheard.includes(letter));
    if (parent.free !== undefined && !has("continues-on-old-grant")) {
      record.free = grant;
      parent.free -= grant;
    }
    if (unheard.length === 0 || record.canceled || has("drops-unheard-turns")) record.covered = record.turns.length;
    Object.assign(record, { outcome: undefined, canceled: false, stopped: false });
    task.send(text, true);
    return { result: {}, token_budget: agent.record.free };
  }

  #refusal(agent, name) {
    const { max_depth = Infinity, max_children = Infinity, max_tree_size = Infinity } = this.limits;
    const { delegates } = agent.record;
    const live = ({ record }) => record.outcome === undefined;
    const tasks = this.tasksOf(agent).filter(
      (task) => has("width-counts-ended") || (has("width-counts-running") ? task.current : live(task)),
    );
    const depth = this.above(agent).length + (has("one-level-too-deep") ? 0 : has("one-level-too-shallow") ? 2 : 1);
    const size = this.below(this.rootOf(agent)).filter((task) => !has("size-counts-live") || live(task)).length + 1;
    if (!delegates.includes(name) && !has("spawns-any-definition"))
      return refuse("not_in_roster", `Choose from: ${delegates}.`);
    if (depth > max_depth) return refuse("depth_exceeded");
    if (tasks.length >= max_children) return refuse("width_exceeded");
    if (size >= max_tree_size) return refuse("tree_exceeded");
    return has("refuses-without-slot") && !this.hasSlot() ? refuse("no_slot") : undefined;
  }

  #spawn(agent, { agent: name, prompt, denied_tools = [], token_budget: asked = Infinity, usage, output_schema }) {
    const { record } = agent;
    const refusal = this.#refusal(agent, name);
    if (refusal !== undefined) return refusal;
    const definition = this.definitions[name];
    const left = (record.free ?? Infinity) - (has("ignores-usage") ? 0 : tokensOf(usage));
    const half = has("grants-all-that-is-left")
      ? left
      : has("rounds-half-up")
        ? Math.ceil(left / 2)
        : Math.floor(left / 2);
    if (half < 1) return refuse(has("wrong-code-for-budget") ? "no_tokens" : "budget_exhausted");
    const free = Math.min(asked, half) === Infinity ? undefined : Math.min(asked, half);
    if (record.free !== undefined && !has("parent-keeps-budget")) record.free -= free;
    const inherited = has("inherits-from-parent-only") ? (record.denied_tools ?? []) : record.denies;
    const denies = [...new Set([...inherited, ...(definition.denied_tools ?? []), ...denied_tools])];
    const task = this.create({ ...definition, name, parent: record.id, session: record.session, denies, free });
    task.send(prompt, true, has("drops-task-schema") ? {} : { output_schema });
    return { result: { task_id: task.record.id, token_budget: free }, token_budget: record.free };
  }
}
