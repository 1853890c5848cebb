import { type Frame, LineSplitter } from "@turnwire/protocol";
import { type AcpAgentTrait, lineRecord, type OsRecord } from "@turnwire/protocol/files";
import type { Link } from "../../../process/puppet/link.js";
import type { Piece } from "../../../process/puppet/orders.js";
import { type AgentIo, type OutputLine, partsOf, SPLIT_PAUSE_MS } from "../agent/agent-io.js";
import type { Timeline } from "./timeline.js";

/** A shorter write to standard error fits into a pipe, and shows nothing about the client. */
const FLOOD_BYTES = 512 * 1024;

/** One process that the client has started as its agent. Each line is on record before the client can read it. */
export class PuppetProcess implements AgentIo {
  /** It counts the agent's processes from 1. */
  readonly serial: number;
  /** The process has ended, or has been told to. */
  gone = false;
  /** How many pauses the agent is making, during which the client has nothing to do. */
  pauses = 0;
  readonly #link: Link;
  readonly #timeline: Timeline;

  constructor(link: Link, serial: number, timeline: Timeline) {
    this.#link = link;
    this.serial = serial;
    this.#timeline = timeline;
  }

  /** Passes the client's lines to `receive`, and reacts to the end of the input and to signals. */
  listen(traits: readonly AcpAgentTrait[], receive: (line: string) => void): void {
    const splitter = new LineSplitter();
    const take = (frames: Frame[]): void => {
      for (const frame of this.gone ? [] : frames) {
        this.#timeline.record({ ...lineRecord("client", 0, frame), process: this.serial });
        receive(frame.text);
      }
    };
    this.note({ event: "spawn" });
    for (const event of traits) if (event.startsWith("ignores-")) this.note({ event });
    this.#link.listen((news) => {
      if (this.gone) return;
      if (news.news === "data") {
        take(splitter.push(Buffer.from(news.bytes, "base64")));
      } else if (news.news === "end") {
        take(splitter.end());
        this.note({ event: "disconnect" });
        if (!traits.includes("ignores-end-of-input")) void this.exit(0, "");
      } else if (news.news === "sigterm") {
        this.note({ event: "signal", signal: "SIGTERM" });
        if (!traits.includes("ignores-sigterm")) this.#end({ signal: "SIGTERM" });
      } else {
        this.#end({ signal: "SIGKILL" });
      }
    });
    // The kit's SIGINT goes to the client's whole process group, as that of a terminal does.
    void this.#link.order({ order: "ignore-sigint" });
    void this.#link.order({ order: "read", inbox: undefined });
  }

  /** Records an event of this process. */
  note(record: Omit<OsRecord, "from" | "at">): void {
    this.#timeline.record({ from: "os", process: this.serial, ...record });
  }

  async write(lines: readonly OutputLine[]): Promise<void> {
    if (this.gone) return;
    const pieces = lines.flatMap((line, index) => {
      const marks = { ...(line.split && { split: true }), ...(index > 0 && { joined: true }) };
      this.#timeline.record({ from: "agent", process: this.serial, line: line.text, ...marks });
      return partsOf(line).flatMap((part, place): Piece[] => [
        ...(place > 0 ? [{ pauseMs: SPLIT_PAUSE_MS }] : []),
        { bytes: part.toString("base64") },
      ]);
    });
    await this.#link.order({ order: "write", fd: 1, pieces });
  }

  async log(text: string): Promise<void> {
    if (this.gone) return;
    const floods = text.length >= FLOOD_BYTES;
    if (floods) this.note({ event: "log-start" });
    await this.#link.order({ order: "write", fd: 2, pieces: [{ bytes: Buffer.from(text).toString("base64") }] });
    if (floods && !this.gone) this.note({ event: "log-end" });
  }

  async sleep(ms: number, signal?: AbortSignal): Promise<void> {
    this.pauses++;
    await this.#timeline.clock.until(() => this.gone || signal?.aborted === true, ms);
    this.pauses--;
  }

  async startChild(): Promise<void> {
    if (!this.gone && (await this.#link.order({ order: "fork" }))) this.note({ event: "child-spawn" });
  }

  async exit(code: number, lastText: string): Promise<void> {
    if (this.gone) return;
    this.gone = true;
    if (lastText !== "")
      this.#timeline.record({ from: "agent", process: this.serial, line: lastText, unterminated: true });
    this.note({ event: "exit", code });
    const pieces = [{ bytes: Buffer.from(lastText).toString("base64") }];
    await this.#link.order({ order: "write", fd: 1, pieces, thenExit: code });
  }

  #end({ signal }: { signal: string }): void {
    this.gone = true;
    this.note({ event: "exit", signal });
    this.#link.cut();
  }
}
