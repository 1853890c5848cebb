import { randomBytes } from "node:crypto";
import { messageOf } from "../../base/errors.js";
import type { Exit, FleetHandle, Link } from "../../core/launcher.js";
import type { FleetListener } from "../../launchers/fleet.js";
import type { LaunchPlan } from "../../launchers/launcher.js";
import { FULL_ADVICE } from "../bus.js";
import type { News, Order } from "../messages.js";
import { applyChanges, StateFiles } from "../state-files.js";
import type { PlacedLaunch, RemoteNode } from "./remote-node.js";

/** What a launch needs before it has a node. */
export interface LaunchRequest {
  plan: LaunchPlan;
  /** Adds the launch to the queue for a slot, or removes it. */
  queue(launch: RemoteLaunch, waiting: boolean): void;
}

/** The host's side of one launch, which first waits for a slot and then runs on a node. */
export class RemoteLaunch implements Link, PlacedLaunch {
  readonly listener: FleetListener;
  readonly request: LaunchRequest | undefined;
  retiring = false;
  readonly #stateDir: string | undefined;
  #place: { node: RemoteNode; handle: FleetHandle } | undefined;
  /** Whether the node may have been told to start this launch. */
  #told = false;
  #over = false;
  /** Whether NATS has had no room for a message to or from the worker. */
  #overflowed = false;

  constructor(listener: FleetListener, stateDir: string | undefined, request?: LaunchRequest) {
    this.listener = listener;
    this.#stateDir = stateDir;
    this.request = request;
  }

  /** Attaches the launch to its node, at the position that the handle records. */
  resume(node: RemoteNode, handle: FleetHandle): void {
    this.#place = { node, handle: { ...handle } };
    this.#told = true;
    node.launches.set(handle.launch, this);
  }

  /**
   * Starts the launch on a node. The node is recorded before it is told, so a launch without a recorded node has no
   * worker anywhere.
   */
  async grant(node: RemoteNode, cursor: number): Promise<void> {
    const handle = { tenure: node.tenure, launch: randomBytes(12).toString("hex"), heard: 0, cursor };
    this.resume(node, handle);
    this.#told = false;
    await this.listener.placed(handle);
    try {
      if (this.#over || this.request === undefined) return node.send({ do: "decline" });
      node.send(startOrder(node, handle.launch, this.request.plan));
      this.#told = true;
    } catch (error) {
      node.send({ do: "decline" });
      this.end({ error: `Its state_dir can't be sent to a node: ${messageOf(error)}.` });
    }
  }

  connect(): boolean {
    return this.request?.plan.settings.transport === "inbox";
  }

  write(line: string, commandId?: string): void {
    if (this.#place === undefined || this.#over) return;
    const { node, handle } = this.#place;
    node.send({ do: "write", launch: handle.launch, line, claim: commandId });
    // Move the launch to the end of the map, so that eviction finds the least recently used one first.
    if (commandId !== undefined && node.launches.delete(handle.launch)) node.launches.set(handle.launch, this);
  }

  kill(): void {
    if (this.#told) this.#place?.node.send({ do: "kill", launch: this.#place.handle.launch });
    else queueMicrotask(() => (this.#told ? this.kill() : this.end({ signal: "SIGKILL" })));
  }

  release(): void {
    this.#leave();
  }

  retire(): void {
    if (this.retiring) return;
    this.retiring = true;
    this.listener.retire();
  }

  /**
   * Handles news from the node. Returns false for a duplicate. Otherwise, call `save` before the host's next commit.
   */
  take(news: News, cursor: number): boolean {
    const handle = this.#place?.handle;
    if (handle === undefined || news.at <= handle.heard) return false;
    if (news.at > handle.heard + 1) this.#break(handle, "Some of its messages have expired, or were lost by NATS");
    Object.assign(handle, { heard: news.at, cursor });
    if (news.is === "gone") this.#gone(handle, news);
    else if (!handle.broken) this.#applyNews(handle, news);
    return true;
  }

  save(): void {
    if (!this.#over && this.#place !== undefined) this.listener.started({ ...this.#place.handle });
  }

  /** The node had no free slot after all, or had lost its copy of the state folder. The launch is queued again. */
  refused(): void {
    if (this.request === undefined) {
      this.lose("The node had no room for the worker.", []);
      return;
    }
    this.#place?.node.launches.delete(this.#place.handle.launch);
    this.#place = undefined;
    this.#told = false;
    this.retiring = false;
    this.listener.started(undefined);
    this.request.queue(this, true);
  }

  /** NATS had no room for a message to or from the worker, which can't go on without it. */
  overflowed(): void {
    this.#overflowed = true;
    if (this.#place !== undefined) this.#break(this.#place.handle, "NATS had no room for one of its messages");
    this.save();
  }

  /**
   * Ends the launch as lost. `claims` come from the node's last lease entry. Without them, any prompt may have been
   * delivered.
   */
  lose(why: string, claims?: [string, string][]): void {
    const handle = this.#place?.handle;
    const last = claims?.flatMap(([launch, commandId]) => (launch === handle?.launch ? commandId : []));
    const claimed = last && !handle?.broken ? [...last, ...(handle?.claimed ? [handle.claimed] : [])] : undefined;
    this.end({
      error: this.#overflowed ? `NATS is full, so the worker was stopped. ${FULL_ADVICE}.` : why,
      lost: { claimed },
    });
  }

  end(exit: Exit): void {
    if (this.#over) return;
    this.#leave();
    this.listener.gone(exit);
  }

  #leave(): void {
    this.#over = true;
    this.request?.queue(this, false);
    this.#place?.node.launches.delete(this.#place.handle.launch);
  }

  #applyNews(handle: FleetHandle, news: Exclude<News, { is: "gone" }>): void {
    const { listener } = this;
    if (news.is === "lines") listener.lines(news.frames);
    else if (news.is === "claimed") handle.claimed = news.commandId;
    else if (news.is === "stderr") listener.stderr(news.text);
    else if (news.is === "started") handle.pid = news.pid;
    else if (news.is === "dropped") this.overflowed();
    else if (news.is !== "files") listener[news.is]();
    else if (this.#stateDir !== undefined) {
      try {
        applyChanges(this.#stateDir, news.files);
      } catch (error) {
        this.#break(handle, `Its state_dir could not be stored: ${messageOf(error)}`);
      }
    }
  }

  #gone(handle: FleetHandle, { exit, stale, kept }: Extract<News, { is: "gone" }>): void {
    if (kept !== undefined && this.#stateDir !== undefined)
      this.#place?.node.noteCopy(this.#stateDir, handle.launch, kept);
    if (handle.broken) this.lose("The worker was stopped, since the host had lost track of it.");
    else this.end(stale ? { ...exit, lost: { claimed: handle.claimed ? [handle.claimed] : [] } } : exit);
  }

  /**
   * Kills a worker whose news has a gap. Going on could give a turn the result of another, or a state that it never
   * had.
   */
  #break(handle: FleetHandle, why: string): void {
    if (handle.broken) return;
    handle.broken = true;
    this.listener.stderr(`turnwire: ${why}.\n`);
    this.kill();
  }
}

function startOrder(node: RemoteNode, launch: string, { name = "", settings, limits }: LaunchPlan): Order {
  const { state_dir: stateDir, inbox: _inbox, ...shared } = settings;
  const copy = stateDir === undefined ? undefined : node.takeCopy(stateDir);
  return {
    do: "start",
    launch,
    agent: name,
    settings: JSON.stringify({ ...shared, transport: "stdio" }),
    files: stateDir === undefined ? undefined : (copy?.files ?? new StateFiles(stateDir, "host")).changes(),
    base: copy?.launch,
    patches: true,
    reconnectMs: limits.reconnectMs,
    // Without a store, no other host can come for the worker.
    orphanMs: limits.orphanMs,
  };
}
