import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { treeOf } from "../agent/draft.js";
import type { AgentSpec, AgentState } from "../agent/state.js";
import type { Worktree } from "../agent/tree-state.js";
import { messageOf } from "../api/errors.js";
import { fileNameOf, type StateDirectory } from "../store/state-directory.js";
import { capture, checkOut, discard, forget, type Place, takeBase } from "../workspaces/worktree.js";
import type { Definitions } from "./definitions.js";
import type { Loop } from "./loop.js";

/** Where each agent works, and the worktrees among those places. */
export class Workspaces {
  readonly #loop: Loop;
  readonly #definitions: Definitions;
  #home: string | undefined;
  /** One job at a time: git's commands on the worktrees of one repository are not safe together. */
  #jobs: Promise<unknown> = Promise.resolve();
  #open = 0;

  constructor(loop: Loop, definitions: Definitions, directory: StateDirectory | undefined) {
    this.#loop = loop;
    this.#definitions = definitions;
    this.#home = directory?.path;
  }

  /** Waits for the jobs that are under way. Resolves to whether there were any. */
  async finish(): Promise<boolean> {
    const busy = this.#open > 0;
    await this.#jobs;
    return busy;
  }

  /** The directory that was chosen for the agent or for an ancestor, if one was. */
  chosenFor(id: string | undefined): string | undefined {
    const state = id === undefined ? undefined : this.#loop.supervisor.agents.get(id);
    if (state === undefined) return undefined;
    const { worktree } = treeOf(state);
    if (state.spec.worktree === undefined) return state.spec.cwd ?? this.chosenFor(state.spec.ancestors.at(-1));
    if (worktree?.path !== undefined) return join(worktree.path, worktree.prefix, ".");
    throw new Error(`${id} has no worktree yet, so nothing can work in it. Send it a prompt first.`);
  }

  /** Resolves once the agent has its worktree, and the store knows of it. */
  async prepare(spec: AgentSpec): Promise<void> {
    await this.#change(spec, async (place, earlier) => {
      if (earlier?.path !== undefined && existsSync(earlier.path)) return { ...earlier, kept: undefined };
      try {
        return await checkOut(place, earlier ?? (await takeBase(place, this.#sourceOf(spec), spec.worktree?.base)));
      } catch (error) {
        throw new Error(`No worktree could be made for the agent. ${messageOf(error)}.`);
      }
    });
    await this.#loop.committed();
  }

  capture(spec: AgentSpec): Promise<void> {
    return this.#change(spec, async (place, worktree) => (worktree?.path ? capture(place, worktree) : worktree));
  }

  discard(spec: AgentSpec): Promise<void> {
    const store = (worktree: Worktree): Promise<void> =>
      this.#loop.request((s) => s.amend(spec.id, (d) => d.change({ worktree })));
    return this.#change(spec, async (place, worktree) => (worktree?.path ? discard(place, worktree, store) : worktree));
  }

  /** For an agent that has been pruned. */
  async forget(state: AgentState): Promise<void> {
    const { worktree } = treeOf(state);
    if (worktree !== undefined) await forget(this.#placeOf(state.spec), worktree);
  }

  #change(spec: AgentSpec, job: (place: Place, worktree?: Worktree) => Promise<Worktree | undefined>): Promise<void> {
    const { supervisor } = this.#loop;
    const done = this.#jobs.then(async () => {
      const before = this.#loop.closed ? undefined : supervisor.agents.get(spec.id);
      if (before === undefined) return;
      const worktree = await job(this.#placeOf(spec), treeOf(before).worktree);
      const state = this.#loop.closed ? undefined : supervisor.agents.get(spec.id);
      if (state !== undefined) supervisor.apply(state, { type: "worktree", worktree });
      this.#loop.wake();
    });
    this.#open++;
    this.#jobs = done.catch(() => {}).then(() => this.#open--);
    return done;
  }

  /** The parent's working tree, or else the agent's own. */
  #sourceOf(spec: AgentSpec): string {
    const parent = this.#loop.supervisor.agents.get(spec.ancestors.at(-1) ?? "");
    const owner = parent === undefined || parent.spec.coordinator ? spec : parent.spec;
    return spec.cwd ?? this.chosenFor(spec.ancestors.at(-1)) ?? this.#definitions.directoryOf(owner);
  }

  #placeOf(spec: AgentSpec): Place {
    this.#home ??= mkdtempSync(join(tmpdir(), "turnwire-"));
    return { home: this.#home, name: fileNameOf(spec) };
  }
}
