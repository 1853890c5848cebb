import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer, type Server } from "node:net";
import { join } from "node:path";
import type { AcpClientScenario, AcpClientStep } from "@turnwire/protocol/files";
import { causeOf, InputError } from "../../../base/input-error.js";
import { withPlaceholders } from "../../../process/command.js";
import { withoutSecrets } from "../../../process/environment.js";
import { MARKER_VARIABLE, ProcessTree } from "../../../process/process-tree.js";
import { Link } from "../../../process/puppet/link.js";
import type { Hello } from "../../../process/puppet/orders.js";
import { Scratch } from "../../../process/scratch.js";
import { Subject } from "../../../process/subject.js";
import { ScriptedAgent } from "../agent/scripted-agent.js";
import type { Ending, Turn } from "../agent/turn.js";
import { SAY } from "../rules/steps.js";
import { writeAgentProgram } from "./agent-program.js";
import { type ClientContext, mentions } from "./options.js";
import { perform } from "./perform.js";
import { PuppetProcess } from "./puppet-process.js";
import { ENDLESS_COMMAND } from "./services.js";
import { Timeline } from "./timeline.js";

const PROMPT = "Say hello.";
const UNKNOWN_VERSION = 99;
/** A slow agent takes this long for each answer, so that a client which doesn't wait for one shows it. */
const SLOW_MS = 200;

/** One run of the client, and the agents that it starts. */
export class LiveClient {
  readonly timeline: Timeline;
  readonly agents: PuppetProcess[] = [];
  readonly #context: ClientContext;
  readonly #scenario: AcpClientScenario;
  readonly #scratch = new Scratch();
  readonly #tree = new ProcessTree(randomUUID(), true);
  readonly #workspace = join(this.#scratch.stateDir, "workspace");
  readonly #links: Link[] = [];
  readonly #server: Server = createServer((socket) => {
    const link: Link = new Link(socket, (hello) => this.#admit(link, hello));
    this.#links.push(link);
  });
  /** Only the client's first prompt gets the scenario's steps. */
  #unplayed: readonly AcpClientStep[] | undefined;
  #agentProgram = "";
  #subject: Subject | undefined;
  #exitRecorded = false;
  #runningCommands = 0;
  #hasCrashed = false;

  constructor(context: ClientContext, scenario: AcpClientScenario) {
    this.#context = context;
    this.#scenario = scenario;
    this.#unplayed = scenario.steps;
    this.timeline = new Timeline(context, this.#tree);
  }

  get exited(): boolean {
    return this.#exitRecorded;
  }

  /** Whether the agent has had a prompt that it could act on. */
  get prompted(): boolean {
    return this.#unplayed === undefined;
  }

  get stderr(): string {
    return this.#subject?.stderr ?? "";
  }

  async start(): Promise<void> {
    const { client } = this.#context;
    const address = this.#scratch.inbox(0);
    await once(this.#server.listen(address), "listening").catch((error) => {
      throw new InputError(`Can't listen for the agent's process on ${address}: ${causeOf(error)}.`);
    });
    const stateDir = join(this.#scratch.stateDir, "client");
    for (const folder of [this.#workspace, stateDir]) mkdirSync(folder);
    this.#agentProgram = writeAgentProgram(this.#scratch.stateDir, address, this.#tree.marker);
    const values = { agent: this.#agentProgram, prompt: PROMPT, workspace: this.#workspace, state_dir: stateDir };
    const { argv, env: own } = withPlaceholders(client, values);
    const env = { ...withoutSecrets(client.passEnv), ...own, [MARKER_VARIABLE]: this.#tree.marker };
    const observer = { lines() {}, changed: () => this.#noteExit() };
    this.timeline.clock.beginStep();
    this.#subject = await Subject.start({ argv, env, cwd: client.cwd }, this.#tree, observer);
    this.timeline.record({ from: "os", event: "client-spawn" });
    if (!mentions(client, "{prompt}")) this.#subject.write(Buffer.from(`${PROMPT}\n`));
    this.#subject.closeCommands();
  }

  /** Resolves once each agent's process has passed on what it has read. */
  async catchUp(): Promise<void> {
    let synced = false;
    // A puppet may answer the first order before it passes on what it has read in the same moment.
    const sync = (link: Link): Promise<boolean> =>
      link.order({ order: "sync" }).then(() => link.order({ order: "sync" }));
    void Promise.all(this.#links.map(sync)).then(() => {
      synced = true;
      this.timeline.clock.changed();
    });
    await this.timeline.clock.until(() => synced, this.#context.timeoutMs);
  }

  /** Ends the scenario and its processes. A client that still runs could write to its folder during the clean-up. */
  async killAll(): Promise<void> {
    this.timeline.end();
    await this.#tree.killAll();
  }

  /** Kills what is left, and removes the scratch folder. */
  dispose(): void {
    this.timeline.end();
    this.#server.close();
    for (const link of this.#links) link.cut();
    this.#subject?.dispose();
    this.#scratch.remove();
  }

  #noteExit(): void {
    const exit = this.#subject?.exit;
    if (exit === undefined || this.#exitRecorded) return;
    this.#exitRecorded = true;
    this.timeline.record({
      from: "os",
      event: "client-exit",
      ...(exit.signal ? { signal: exit.signal } : { code: exit.code }),
    });
  }

  #admit(link: Link, hello: Hello): void {
    if (hello.parent !== undefined) void link.order({ order: "ignore-sigint" });
    else if (hello.args[0] === ENDLESS_COMMAND) this.#watchCommand(link);
    else this.#playAgent(new PuppetProcess(link, this.agents.length + 1, this.timeline));
  }

  #watchCommand(link: Link): void {
    const agent = this.agents.at(-1);
    this.#runningCommands++;
    agent?.note({ event: "command-spawn" });
    link.listen(({ news }) => {
      if (news === "sigterm") link.cut();
      if (news !== "closed") return;
      this.#runningCommands--;
      agent?.note({ event: "command-exit" });
    });
  }

  #playAgent(agent: PuppetProcess): void {
    const { traits = [] } = this.#scenario;
    this.agents.push(agent);
    const scripted = new ScriptedAgent(agent, {
      version: "1",
      protocolVersion: traits.includes("unknown-version") ? UNKNOWN_VERSION : undefined,
      beforeRequest: async (method) => {
        if (traits.includes("slow")) await agent.sleep(SLOW_MS);
        if (!traits.includes("crashes-in-setup") || method !== "session/new" || this.#hasCrashed) return;
        this.#hasCrashed = true;
        await agent.exit(1, "");
      },
      act: (turn) => this.#act(agent, turn),
    });
    agent.listen(traits, (line) => {
      if (this.timeline.active) scripted.receive(line);
    });
  }

  #act(agent: PuppetProcess, turn: Turn): Promise<Ending | undefined> {
    const { timeline } = this;
    const steps = this.#unplayed;
    this.#unplayed = undefined;
    const interrupt = (): void => {
      timeline.record({ from: "os", event: "client-signal", signal: "SIGINT" });
      this.#tree.signal("SIGINT");
    };
    const context = {
      turn,
      agent,
      timeline,
      state: timeline.recorder.judge.stateOf(agent.serial),
      workspace: this.#workspace,
      agentProgram: this.#agentProgram,
      runningCommands: () => this.#runningCommands,
      interrupt,
    };
    return perform(context, steps ?? [SAY]);
  }
}
