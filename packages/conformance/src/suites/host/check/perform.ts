import { setTimeout as sleep } from "node:timers/promises";
import { MAX_LINE_BYTES } from "@turnwire/protocol";
import type { Act, HostStep, Stray } from "@turnwire/protocol/files";
import type { LiveHost } from "./live-host.js";
import type { HostContext } from "./options.js";
import { AgentPlan } from "./puppet/plan.js";
import type { TurnRequests } from "./puppet/requests.js";
import { capabilitiesOf, type SpawnStep } from "./scenario.js";

const PAUSE_MS = 200;
/** How often the kit tries to send a follow-up, because a host may refuse one while it is between two states. */
const SEND_TRIES = 4;
const RETRY_MS = 50;
const OUTWAIT_FACTOR = 1.5;
/** How each kind of prompt is made from a short one. The long one is more than a pipe holds, and fits in an argument. */
const PROMPTS = {
  "non-ascii": (short: string) => `${short} "é€😀"\u2028\\n\r\n\t{agent_id} End.`,
  long: (short: string) => `${short} ${"0123456789".repeat(10_000)} End.`,
  oversized: (short: string) => `${short} ${"x".repeat(MAX_LINE_BYTES)}`,
  blank: () => "\t\t",
};

const SCHEMAS = {
  fitting: { type: "object", required: ["numbers"] },
  unfitting: { type: "object", required: ["letters"] },
  "foreign-ref": { $ref: "other.json" },
  oversized: { description: "x".repeat(65_536) },
};
const ATTACHMENTS = [
  { name: "../bytes é.bin", media_type: "application/octet-stream", data: "AP/+gA==" },
  { name: "a.txt", media_type: "text/plain", data: "T25lLg0K" },
];

/** Carries out a scenario's steps. A step that makes no sense when its time comes is skipped, so any list is legal. */
export class HostPerformer {
  readonly #context: HostContext;
  readonly #host: LiveHost;

  #prompts = 0;

  constructor(context: HostContext, host: LiveHost) {
    this.#context = context;
    this.#host = host;
  }

  async perform(step: HostStep): Promise<void> {
    this.#host.timeline.beginStep();
    await this.#act(step);
    if (step.wait !== "nothing" && this.#host.active) await this.#host.settle();
  }

  async #act(step: HostStep): Promise<unknown> {
    const host = this.#host;
    const { server, timeline } = host;
    const name = "agent" in step ? step.agent : undefined;
    const handle = host.handles.get(name ?? "");
    switch (step.do) {
      case "spawn":
        return this.#spawn(step);
      case "delegate":
        return this.#delegate(step);
      case "request":
        return this.#request(step);
      case "spend":
        return this.#requestsOf(step.agent)?.spend(step.tokens);
      case "send":
        return handle && this.#send(step, handle);
      case "cancel": {
        const held = server.puppets(name).at(-1)?.cancelable;
        const turn = timeline.judge.state.agents.get(step.agent)?.prompts.find(({ text }) => text === held);
        if (handle === undefined || turn?.handle === undefined || turn.withdrawn || turn.outcome) return;
        return host.ask({ op: "cancel", agent: handle, turn: turn.handle }, { agent: name });
      }
      case "stop":
        return handle && host.ask({ op: "stop", agent: handle }, { agent: name });
      case "stop_session":
        return host.ask({ op: "stop_session", session: step.session });
      case "release":
        return server.release(name);
      case "fail":
        return server.release(name, "failed");
      case "crash":
        for (const puppet of server.puppets(name)) void puppet.crash();
        return timeline.until(() => server.puppets(name).every(({ busy }) => !busy), PAUSE_MS);
      case "quit":
        return Promise.all(server.puppets(name).map((puppet) => puppet.quit()));
      case "pause":
        await timeline.until(() => false, PAUSE_MS);
        return host.waitForPuppets();
      case "outwait":
        return this.#outwait(step.times ?? OUTWAIT_FACTOR);
      case "kill":
        if (name !== undefined && handle !== undefined)
          host.driver.tell(
            { op: "send", agent: handle, prompt: this.#newPrompt(name, undefined), new_run: true },
            name,
          );
        return this.#restart(step.after_ms ?? 0);
      case "close":
        return host.close();
    }
  }

  /** Has the kit play the agent's puppets from now on. Returns false if the scenario has that agent already. */
  #addAgent({ agent, traits = [], max_turns = 0 }: SpawnStep): boolean {
    const { server, scenario } = this.#host;
    if (server.plans.has(agent)) return false;
    server.plans.set(agent, new AgentPlan(traits, capabilitiesOf(scenario, traits), max_turns));
    return true;
  }

  async #spawn(step: HostStep & { do: "spawn" }): Promise<void> {
    const { agent: name, session, act, strays } = step;
    const host = this.#host;
    if (!this.#addAgent(step)) return;
    const sessions = host.timeline.judge.state.features.includes("sessions");
    const answer = await host.ask(
      {
        op: "spawn",
        name,
        ...host.definitionOf(step),
        session: sessions ? session : undefined,
        prompt: this.#newPrompt(name, act, strays),
      },
      { agent: name, taken: [...host.handles.values()] },
    );
    if (answer?.agent !== undefined && answer.refused === undefined) host.handles.set(name, answer.agent);
  }

  #delegate(step: HostStep & { do: "delegate" }): void {
    const { agent, parent, ask, act, repeat } = step;
    const requests = this.#requestsOf(parent);
    if (requests === undefined || !this.#addAgent(step)) return;
    const payload = {
      agent,
      prompt: this.#newPrompt(agent, act),
      ...ask,
      output_schema: step.schema && SCHEMAS[step.schema],
    };
    const request = { type: "task.spawn", payload, repeat } as const;
    if (step.on_cancel) requests.onCancel = request;
    else void requests.ask(request);
  }

  #request({ agent, type, task, options, repeat, unacknowledged }: HostStep & { do: "request" }): void {
    const { handles, timeline } = this.#host;
    const member = [...timeline.judge.state.members.values()].find((known) => known.agent.name === task);
    const id = member?.id ?? handles.get(task ?? "");
    const requests = this.#requestsOf(agent, type === "task.list");
    const ofAll = type === "task.list" || (type === "task.wait" && task === undefined);
    if (requests === undefined || (id === undefined && !ofAll)) return;
    const about = type === "task.wait" ? { task_ids: [id] } : { task_id: id };
    const text = type === "task.send" ? this.#newPrompt(task ?? "", undefined) : undefined;
    void requests.ask({ type, payload: { ...(!ofAll && { ...about, text }), ...options }, repeat, unacknowledged });
  }

  /**
   * The requests of an agent's held turn, if it may make one now. Only a `task.list` may overlap another request, so
   * that the turn's budget is always known.
   */
  #requestsOf(agent: string, onlyLooks = false): TurnRequests | undefined {
    const requests = this.#host.server.puppets(agent).at(-1)?.requests;
    return onlyLooks || requests?.awaited.length === 0 ? requests : undefined;
  }

  async #send(
    { agent: name, act, strays, prompt, schema, attach, new_run = true }: HostStep & { do: "send" },
    handle: string,
  ): Promise<void> {
    const host = this.#host;
    const data = { output_schema: schema && SCHEMAS[schema], attachments: attach ? ATTACHMENTS : undefined };
    const { capabilities } = host.timeline.judge.state.agent(name).workers.at(-1) ?? {};
    const isRefusable =
      (attach === true && !capabilities?.includes("attachments")) ||
      prompt === "blank" ||
      prompt === "oversized" ||
      schema === "foreign-ref" ||
      schema === "oversized";
    for (let tries = 1; tries <= SEND_TRIES; tries++) {
      const taken = host.timeline.judge.state.agent(name).prompts.map((prompt) => prompt.handle);
      const answer = await host.ask(
        { op: "send", agent: handle, prompt: this.#newPrompt(name, act, strays, prompt), new_run, ...data },
        { agent: name, taken },
      );
      if (answer?.refused === undefined || isRefusable) return;
      if (tries === SEND_TRIES) this.#context.onRefusal?.(answer.refused);
      else await host.timeline.until(() => false, tries * RETRY_MS);
    }
  }

  async #outwait(times: number): Promise<void> {
    const host = this.#host;
    const ended = (): boolean => host.server.puppets().filter(({ held }) => held).length < host.server.plans.size;
    await host.timeline.until(() => !ended(), 2 * this.#context.timeoutMs);
    // The host's timers run in real time.
    const end = performance.now() + times * host.longestTimeoutMs;
    await host.timeline.until(() => ended() || performance.now() >= end, Infinity);
    // A host whose timer has fired needs a moment to act on it.
    if (times > 1) await host.timeline.until(ended, PAUSE_MS);
    host.endedEarly ||= ended();
  }

  async #restart(afterMs: number): Promise<void> {
    const host = this.#host;
    if (afterMs > 0) await sleep(afterMs);
    await host.driver.kill();
    // A puppet that connected after the restart would be taken for one that the new host has launched.
    await host.waitForPuppets();
    for (const puppet of host.server.puppets()) puppet.beat();
    await host.open();
  }

  /** Makes a new prompt, and plans its act. The full stop keeps "Prompt 1." from being part of "Prompt 10.". */
  #newPrompt(name: string, act: Act | undefined, strays: readonly Stray[] = [], kind?: keyof typeof PROMPTS): string {
    const short = `Prompt ${++this.#prompts}.`;
    const prompt = kind === undefined ? short : PROMPTS[kind](short);
    this.#host.server.plans.get(name)?.prompts.push({ prompt, act, strays });
    return prompt;
  }
}
