import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { AgentSpec } from "../core/agent/state.js";
import { fileNameOf, type StateDirectory } from "../stores/state-directory.js";
import type { StateCell } from "../worker/agent-state.js";
import { removeTree } from "../workspaces/files.js";

/** The temporary folders of all hosts. They are removed even if the program exits without closing its hosts. */
const temporaryFolders = new Set<string>();

/**
 * Provides the files that each agent keeps between its workers. Without a state directory, they last only as long as
 * the host: in a temporary folder for a worker that has its own process or thread, and in memory for a handler.
 */
export class AgentFiles {
  readonly #directory: StateDirectory | undefined;
  readonly #cells = new Map<string, StateCell>();
  #temporary: string | undefined;

  constructor(directory: StateDirectory | undefined) {
    this.#directory = directory;
  }

  /** Makes the agent's `state_dir`, and gives its path. */
  makeDirectory(spec: AgentSpec): string {
    const path = this.#directory?.agentDirectory(spec) ?? join(this.#temporaryFolder(), fileNameOf(spec));
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return path;
  }

  cellOf({ id }: AgentSpec): StateCell {
    const cell = this.#cells.get(id) ?? {};
    this.#cells.set(id, cell);
    return cell;
  }

  async remove(spec: AgentSpec): Promise<void> {
    this.#cells.delete(spec.id);
    const path = this.#directory?.agentDirectory(spec) ?? (this.#temporary && join(this.#temporary, fileNameOf(spec)));
    if (path !== undefined) await removeTree(path);
  }

  async close(): Promise<void> {
    if (this.#temporary === undefined) return;
    temporaryFolders.delete(this.#temporary);
    if (temporaryFolders.size === 0) process.off("exit", removeTemporaryFolders);
    await removeTree(this.#temporary);
  }

  #temporaryFolder(): string {
    if (this.#temporary === undefined) {
      this.#temporary = mkdtempSync(join(tmpdir(), "turnwire-state-"));
      if (temporaryFolders.size === 0) process.once("exit", removeTemporaryFolders);
      temporaryFolders.add(this.#temporary);
    }
    return this.#temporary;
  }
}

function removeTemporaryFolders(): void {
  for (const folder of temporaryFolders) {
    try {
      rmSync(folder, { recursive: true, force: true });
    } catch {
      // A folder that can't be removed is left behind. It is private, and the system clears temporary folders in time.
    }
  }
}
