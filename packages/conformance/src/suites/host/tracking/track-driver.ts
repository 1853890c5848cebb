import type { Origin } from "@turnwire/protocol";
import {
  type DriverAnswer,
  type DriverRequest,
  type LineRecord,
  type OsRecord,
  validateFile,
} from "@turnwire/protocol/files";
import { fieldsOf, parseObject } from "../../../base/json.js";
import type { Line } from "../../../engine/evidence.js";
import { describeEnd } from "../../wire/messages.js";
import type { HostTracker } from "./facts.js";
import { type Agent, isOversized, MISSING_PROGRAM, type Prompt, type Stop } from "./state.js";
import { CRASH_LOOP } from "./track-worker.js";

interface Asked {
  readonly request: DriverRequest;
  readonly line: Line;
  readonly prompt?: Prompt;
  readonly stop?: Stop;
}

/** Follows the requests and answers between the kit and a driver: what the host was asked to do, and what it showed. */
export class DriverTracker {
  readonly #tracker: HostTracker;
  /** The request that the driver has yet to answer. */
  #asked: Asked | undefined;

  constructor(tracker: HostTracker) {
    this.#tracker = tracker;
  }

  line(line: Line, record: LineRecord): void {
    const value = parseObject(record.line);
    if (record.from === "kit") {
      const request = validateFile("driver-request", value);
      this.#asked = request.ok ? { request: request.value, line, ...this.#ask(request.value, line) } : undefined;
      this.#tracker.state.occupied = request.ok;
    } else if (value?.format !== undefined) {
      const greeting = validateFile("driver-greeting", value);
      if (!greeting.ok) return;
      const { features = [], timeouts = {} } = greeting.value;
      Object.assign(this.#tracker.state, { driven: true, features, timeouts });
    } else {
      const answer = validateFile("driver-answer", value);
      const asked = this.#asked;
      if (!answer.ok || asked?.request.id !== answer.value.id) return;
      this.#asked = undefined;
      this.#tracker.state.occupied = false;
      this.#answer(asked, answer.value, line);
    }
  }

  os(line: Line, { event }: OsRecord): void {
    const { state, emit } = this.#tracker;
    const request = this.#asked?.line;
    if (event === "driver-exit") emit("hostFailed", { line, request, what: describeEnd(line) });
    else if (event === "driver-timeout") emit("hostFailed", { line, request, what: "stopped answering" });
    else if (event === "driver-spawn") state.launchingLife = state.life;
    else if (event === "driver-kill") {
      // The next host may take the loss of a worker for a crash.
      for (const agent of state.agents.values()) if (state.liveWorkers(agent).length > 0) agent.crashes++;
      state.life++;
      this.#asked = undefined;
      state.occupied = true;
      state.down = true;
      emit("hostKilled", { line });
    }
  }

  #ask(request: DriverRequest, line: Line): Pick<Asked, "prompt" | "stop"> {
    const { state } = this.#tracker;
    const named = (): Agent => state.agent(line.record.agent ?? "");
    const all = [...state.agents.values()];
    switch (request.op) {
      case "open":
        state.timeouts = { ...state.timeouts, ...request.timeouts };
        state.limits = request.limits ?? {};
        state.definitions = new Map(Object.entries(request.agents));
        return {};
      case "spawn":
        Object.assign(named(), { created: line, session: request.session, maxTurns: request.max_turns });
        named().missing = request.command[0] === MISSING_PROGRAM;
        return { prompt: this.#prompt(named(), request.prompt, undefined, line) };
      case "send": {
        const data = {
          outputSchema: request.output_schema ? fieldsOf(request.output_schema) : undefined,
          attachments: request.attachments ?? undefined,
        };
        return { prompt: this.#prompt(named(), request.prompt, request.new_run, line, data) };
      }
      case "cancel": {
        const prompt = named().prompts.find(({ handle }) => handle === request.turn);
        if (prompt !== undefined) prompt.cancel ??= line;
        return { prompt };
      }
      case "stop":
        return { stop: this.#stop([named()], "targeted", line) };
      case "stop_session": {
        const blank = request.session.trim() === "";
        const members = all.filter(({ session }) => !blank && session === request.session);
        return { stop: this.#stop(members, "session", line, blank) };
      }
      case "close":
        return { stop: this.#stop(all, "process", line) };
      case "status":
        return {};
    }
  }

  #prompt(
    agent: Agent,
    text: string,
    newRun: boolean | undefined,
    request: Line,
    data: Pick<Prompt, "outputSchema" | "attachments"> = {},
  ): Prompt {
    // A schema or an attachment can be a reason to fail a prompt, and its own rule judges that.
    const mayBeGivenUp =
      (data.outputSchema ?? data.attachments) !== undefined ||
      agent.crashes >= CRASH_LOOP ||
      agent.missing === true ||
      text.trim() === "" ||
      isOversized({ text });
    const prompt = { agent, text, request, newRun, deliveries: [], mayBeGivenUp, ...data };
    agent.prompts.push(prompt);
    this.#tracker.emit("asked", { prompt });
    return prompt;
  }

  #stop(agents: Agent[], origin: Origin, request: Line, blank = false): Stop {
    const workers = agents
      .flatMap((agent) => this.#tracker.state.liveWorkers(agent))
      .filter(
        ({ contacted, shutdown, urgedToExit, exitedEvent }) => contacted && !(shutdown ?? urgedToExit ?? exitedEvent),
      );
    const stop: Stop = { request, origin, agents, workers, blank };
    for (const agent of agents) {
      agent.stops.push(stop);
      for (const prompt of agent.prompts) if (prompt.outcome === undefined) prompt.withdrawn ??= stop;
    }
    this.#tracker.emit("stopAsked", { stop });
    return stop;
  }

  #answer({ request, line: asked, prompt, stop }: Asked, answer: DriverAnswer, line: Line): void {
    const { emit } = this.#tracker;
    const refused = answer.refused !== undefined;
    if (answer.error !== undefined || (refused && request.op === "open")) {
      emit("hostFailed", { line, request: asked, what: `could not carry out ${request.op}` });
    } else if (request.op === "open") this.#tracker.state.down = false;
    else if (request.op === "status") {
      if (!refused) this.#status(request.turns, answer, line);
    } else if (stop !== undefined && !refused) {
      stop.accepted = line;
      emit("stopAccepted", { stop, line });
    } else if (prompt !== undefined && request.op === "cancel") {
      if (!refused) emit("cancelAccepted", { prompt, line });
    } else if (prompt !== undefined && refused) {
      prompt.refused = line;
      emit("declined", { prompt });
    } else if (prompt !== undefined) {
      prompt.handle = answer.turn;
      emit("accepted", { prompt });
    }
  }

  #status(handles: readonly string[], { alive = false, turns = [] }: DriverAnswer, line: Line): void {
    const agent = this.#tracker.state.agent(line.record.agent ?? "");
    agent.shown = { alive, line };
    for (const [index, { status, output }] of turns.entries()) {
      const prompt = agent.prompts.find(({ handle }) => handle !== undefined && handle === handles[index]);
      if (prompt === undefined || status === "pending" || status === "unknown") continue;
      if (prompt.shown !== undefined) {
        const changed = prompt.shown.status !== status || prompt.shown.output !== output;
        if (changed) this.#tracker.emit("outcomeChanged", { prompt, line });
        continue;
      }
      prompt.shown = { status, output };
      prompt.outcome = line;
      prompt.succeeded = status === "succeeded";
      for (const { worker, result } of prompt.deliveries) worker.contacted ||= result !== undefined;
      this.#tracker.emit("outcome", { prompt, line, status, output });
    }
  }
}
