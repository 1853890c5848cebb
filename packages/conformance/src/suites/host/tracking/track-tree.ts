import { isCount, isRequestType, type RequestType } from "@turnwire/protocol";
import { type Fields, fieldsOf, textOf } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import type { HostFacts, HostHandlers, HostTracker } from "./facts.js";
import type { Agent, Handover, Member, Request, Turn, Worker } from "./state.js";
import { listOf, parentOf } from "./tree.js";

/** A start, a steer or a reply, with the outcomes in it. A turn takes it by naming its id in an event. */
interface Offer {
  readonly turn: Turn;
  readonly text: string;
  readonly handovers: readonly Handover[];
}

/** Follows the trees of a live check: who asked for what, what the host replied, and which outcomes it handed over. */
export class TreeTracker {
  readonly #tracker: HostTracker;
  readonly #turns = new WeakMap<Worker, Turn>();
  readonly #requests = new Map<unknown, Request>();
  readonly #offers = new Map<unknown, Offer>();

  constructor(tracker: HostTracker) {
    this.#tracker = tracker;
  }

  readonly handlers: HostHandlers = {
    asked: ({ prompt }) => this.#enter(prompt.agent, undefined),
    delivered: (fact) => this.#begin(fact),
    acknowledged: ({ delivery, line }) => this.#take(delivery.id, delivery.worker, line),
    command: ({ worker, line, decoded }) => {
      if (decoded.kind !== "message") return;
      const { type, message_id: id, turn_id: turnId } = decoded.message;
      const payload = fieldsOf(decoded.message.payload);
      const turn = this.#turns.get(worker);
      if (type === "request.reply") this.#reply(worker, line, payload);
      else if (turn === undefined) return;
      else if (type === "turn.steer") this.#offer(id, turn, line, textOf(payload.text), payload.outcomes);
      else if (type === "turn.cancel" && !turn.delivery.result && (!turnId || turnId === turn.delivery.turnId)) {
        if (turn.cancel !== undefined) return;
        turn.cancel = { line, cause: payload.cause };
        this.#tracker.emit("cut", { turn, line });
      }
    },
    shutdown: ({ worker, line }) => this.#cut(worker, line),
    exit: ({ worker, line }) => worker.killed && this.#cut(worker, line),
    output: ({ worker, line, decoded, payload }) => {
      const turn = this.#turns.get(worker);
      if (turn === undefined || decoded.kind !== "message") return;
      const { type, message_id: id } = decoded.message;
      const { input_tokens: input, output_tokens: output } = fieldsOf(payload.usage);
      if (isCount(input) && isCount(output)) turn.used = input + output;
      if (isRequestType(type)) this.#request(id, turn, type, line, payload);
      else if (type === "request.ack") this.#take(payload.request_id, worker, line);
      else if (type === "turn.steered") this.#take(payload.command_id, worker, line);
    },
  };

  #enter(agent: Agent, spawn: Request | undefined): Member | undefined {
    const { members, definitions } = this.#tracker.state;
    const definition = definitions.get(agent.name);
    if (definition?.delegates === undefined || members.has(agent)) return undefined;
    const grant = spawn === undefined ? definition.token_budget : undefined;
    const member = { agent, definition, spawn, grant, turns: [], tasks: [], namedBy: [], handovers: [] };
    members.set(agent, member);
    return member;
  }

  #withId(id: unknown): Member | undefined {
    return [...this.#tracker.state.members.values()].find((member) => member.id !== undefined && member.id === id);
  }

  #begin({ delivery, text, payload }: HostFacts["delivered"]): void {
    const { worker, line } = delivery;
    const member = this.#tracker.state.members.get(worker.agent);
    if (member === undefined || worker.open !== delivery) return;
    const { token_budget: given } = fieldsOf(payload.policy);
    const budget = isCount(given) ? given : undefined;
    const capabilities = worker.capabilities ?? [];
    const turn: Turn = { member, delivery, text, payload, capabilities, budget, used: 0, requests: [] };
    member.turns.push(turn);
    this.#turns.set(worker, turn);
    this.#tracker.emit("turnGiven", { turn });
    this.#offer(delivery.id, turn, line, text, payload.outcomes);
  }

  #cut(worker: Worker, line: Line): void {
    const turn = this.#turns.get(worker);
    if (turn !== undefined && !(turn.delivery.result ?? turn.delivery.refusal ?? turn.cancel ?? turn.delivery.waiting))
      this.#tracker.emit("cut", { turn, line });
  }

  #request(id: unknown, turn: Turn, type: RequestType, line: Line, payload: Fields): void {
    const { state, emit } = this.#tracker;
    const known = this.#requests.get(id);
    if (known !== undefined) {
      known.repeats.push(line);
      if (known.turn !== turn) turn.requests.push(Object.assign(known, { turn }));
      emit("requestRepeated", { request: known, line });
      return;
    }
    const left = turn.budget === undefined ? undefined : turn.budget - turn.used;
    const request: Request = { turn, type, payload, line, left, repeats: [], replies: [], receipts: [] };
    this.#requests.set(id, request);
    turn.requests.push(request);
    if (type === "task.spawn") {
      const agent = state.agent(textOf(payload.agent) ?? "");
      agent.created ??= line;
      request.task = this.#enter(agent, request);
      if (request.task !== undefined) turn.member.tasks.push(request.task);
    } else {
      // A puppet's wait names one task at most.
      request.task = this.#withId(payload.task_id ?? listOf(payload.task_ids)[0]);
      request.task?.namedBy.push(request);
    }
    emit("requested", { request });
  }

  #reply(worker: Worker, line: Line, payload: Fields): void {
    const { emit } = this.#tracker;
    const request = this.#requests.get(payload.request_id);
    if (request?.turn.delivery.worker !== worker) return;
    const { turn, type, task } = request;
    const result = payload.error ? undefined : fieldsOf(payload.result);
    const reply = { line, result, error: fieldsOf(payload.error), budget: payload.token_budget };
    if (request.replies.push(reply) > 1) {
      emit("repliedAgain", { request, reply });
      return;
    }
    if (type === "task.spawn" && task !== undefined && result !== undefined) {
      task.id = textOf(result.task_id);
      task.grant = isCount(result.token_budget) ? result.token_budget : undefined;
    }
    emit("replied", { request, reply });
    if (isCount(reply.budget) && !turn.delivery.result) turn.budget = reply.budget;
    // What a wait with `again` repeats has been handed over already.
    if (request.payload.again !== true) this.#offer(payload.request_id, turn, line, undefined, result?.outcomes);
  }

  #offer(id: unknown, turn: Turn, line: Line, text = "", outcomes: unknown = []): void {
    const handovers = listOf(outcomes).flatMap((value): Handover | [] => {
      const outcome = fieldsOf(value);
      const task = this.#withId(outcome.task_id) ?? unnamedTask(turn.member, outcome);
      return task === undefined ? [] : { task, to: turn, outcome, line };
    });
    this.#offers.set(this.#key(id, turn.delivery.worker), { turn, text, handovers });
    for (const handover of handovers) {
      if (parentOf(handover.task) === turn.member) handover.task.handovers.push(handover);
      this.#tracker.emit("handed", { handover });
    }
  }

  #take(id: unknown, worker: Worker, line: Line): void {
    const { emit } = this.#tracker;
    const offer = this.#offers.get(this.#key(id, worker));
    if (offer === undefined) return;
    for (const handover of offer.handovers) {
      handover.ack = line;
      emit("outcomeTaken", { handover, line });
    }
    for (const request of offer.turn.member.namedBy) {
      if (request.type !== "task.send" || !offer.text.includes(String(request.payload.text))) continue;
      request.receipts.push(line);
      emit("messageTaken", { request, line });
    }
  }

  /** A host's ids need be unique only for one agent. */
  #key(id: unknown, { spawn }: Worker): string {
    return `${spawn.number} ${id}`;
  }
}

/** A task whose spawn was never answered, as when the turn ended first, is known only by its definition. */
function unnamedTask({ tasks }: Member, outcome: Fields): Member | undefined {
  return tasks.find(({ id, agent }) => id === undefined && agent.name === outcome.agent);
}
