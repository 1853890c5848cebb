import type { Script } from "@turnwire/protocol";
import type { AcpAgentReplay, ModelAct, ShellTool } from "@turnwire/protocol/files";
import { type LoopbackModel, type ModelRequest, startLoopbackModel } from "../../../model/server.js";
import { tagged, tagsIn } from "../tracking/tags.js";
import { findShellTool, withCommand } from "./shell-tool.js";

/** Decides what the model does with a request of one turn. Without a script, it says "ok". */
type Steer = (request: ModelRequest, tags: string[]) => Script | undefined;

/** The loopback model behind an agent. The prompts are ordinary ones, and a request is traced to its turn by their tags. */
export class SteeredModel {
  /** The first request that offers tools changes `without-tools` to `with-tools`. */
  use: AcpAgentReplay["model"];
  /** The names of the tools in the latest request that offered any. */
  offeredTools: readonly string[] = [];
  shellTool: Required<ShellTool> | undefined;
  readonly #givenTool: ShellTool | undefined;
  readonly #turns = new Map<string, Steer>();
  #server: LoopbackModel | undefined;

  constructor(use: AcpAgentReplay["model"], shellTool: ShellTool | undefined) {
    this.use = use;
    this.#givenTool = shellTool;
  }

  get unserved(): readonly string[] {
    return this.#server?.unserved ?? [];
  }

  /** Resolves to the model's base URL. */
  async start(): Promise<string> {
    this.#server = await startLoopbackModel({ onRequest: (request) => this.#onRequest(request) });
    return this.#server.url;
  }

  async close(): Promise<void> {
    await this.#server?.close();
  }

  /** Returns the function that ends the steering. */
  steer(tag: string, steer: Steer): () => void {
    this.#turns.set(tag, steer);
    return () => this.#turns.delete(tag);
  }

  /** The script for an act. `command` is the text of the turn's shell command, if it has one. */
  scriptFor(act: ModelAct, tag: string, { rounds }: ModelRequest, command = ""): Script {
    const say = { say: `Done: ${tagged("answer", tag)}\n\n` };
    const { name = "", args = {} } = this.shellTool ?? {};
    const call = [{ tool: name, args: withCommand(args, command) as Record<string, unknown> }];
    const scripts: Record<ModelAct, Script> = {
      answer: [say],
      hold: [{ hold: true }],
      stream: [say, { hold: true }],
      "token-limit": [say, { token_limit: true }],
      refuse: [{ refuse: "I can't help with that." }],
      fail: [{ fail: "The loopback model fails this request on purpose." }],
      command: call,
      "long-command": call,
    };
    // The model skips one call of a script for each that the conversation already has.
    return [...Array.from({ length: rounds }, () => ({ tool: name })), ...scripts[act]];
  }

  #onRequest(request: ModelRequest): Script | undefined {
    const tags = tagsIn("prompt", request.text);
    // An agent also calls its model for other things, such as a title. It then asks for JSON, or offers no tools.
    const isAside = request.wantsJson || (this.use === "with-tools" && request.tools.length === 0);
    if (this.use === "unused" || tags.length === 0 || isAside) return undefined;
    if (request.tools.length > 0) {
      this.use = "with-tools";
      this.offeredTools = request.tools;
      this.shellTool ??= findShellTool(request.toolSchemas, this.#givenTool);
    }
    return this.#turns.get(tags.at(-1) ?? "")?.(request, tags);
  }
}
