import type { LanguageModelV3Message } from "@ai-sdk/provider";
import type { Secrets } from "../../base/secrets.js";
import type { Turn } from "../../worker/turn.js";
import type { ConversationStore } from "./conversation-store.js";
import { promptMessage } from "./files.js";
import { type ConversationEntry, messagesOf, type SentMessage, shifted, shownIn, type View, WHOLE } from "./view.js";

const MASK = /\[secret:[^\]\s]+\]/g;
/** The first release wrote this mask for every secret, so the value that it stands for is unknown. */
const UNNAMED_MASK = "[secret]";

/** An agent's turns so far and the running one. Each entry is written down as it is added, and none is ever changed. */
export class Conversation {
  /** The position of the running turn's prompt. */
  readonly turnStart: number;
  readonly #store: ConversationStore;
  readonly #secrets: Secrets;
  /** The entries from the first one that the latest view sends. */
  readonly #entries: ConversationEntry[] = [];
  #view = WHOLE;
  /** The position of the first entry that is in no step of the running turn. */
  #firstNew: number;

  constructor(store: ConversationStore, secrets: Secrets, turn: Pick<Turn, "prompt" | "attachments" | "commandId">) {
    const { commandId } = turn;
    // Even a turn that doesn't count as resumed may have been begun by a worker whose acknowledgement was lost.
    if (commandId !== "") store.dropTurn(commandId);
    this.#store = store;
    this.#secrets = secrets;
    let latest: View | undefined;
    let wanted = Number.POSITIVE_INFINITY;
    for (const entry of store.newestFirst()) {
      this.#entries.push(entry);
      if (latest === undefined && entry.view !== undefined) {
        latest = entry.view;
        wanted = this.#entries.length - latest.from;
      }
      if (this.#entries.length >= wanted) break;
    }
    store.archiveUnread();
    this.#entries.reverse();
    const at = this.#entries.findLastIndex(({ view }) => view !== undefined);
    if (latest !== undefined) this.#view = shifted(latest, at);
    const { masks } = this.#view;
    if (!masks.includes(UNNAMED_MASK) && hasUnnamedMask(this.#entries)) {
      this.adopt({ ...this.#view, masks: [...masks, UNNAMED_MASK] }, "An earlier release masked a secret.");
    }
    this.#write(this.mask({ opens: true, commandId, message: promptMessage(turn) }));
    this.turnStart = this.end - 1;
    this.#firstNew = this.end;
  }

  get view(): View {
    return this.#view;
  }

  /** The position after the last entry. */
  get end(): number {
    return this.#entries.length;
  }

  /** Whether the model has answered in the running turn. */
  get hasAnswer(): boolean {
    return this.#entries.slice(this.turnStart).some(({ message }) => message?.role === "assistant");
  }

  shown(view = this.#view): SentMessage[] {
    return shownIn(this.#entries, view);
  }

  messages(view = this.#view): LanguageModelV3Message[] {
    return messagesOf(this.shown(view), view.summary);
  }

  add(message: LanguageModelV3Message, images: ConversationEntry["images"] = []): void {
    this.#write({ message: this.mask(message), images: images.length > 0 ? images : undefined });
  }

  /** Returns the entries that were added since the last call. */
  takeNew(): ConversationEntry[] {
    const entries = this.#entries.slice(this.#firstNew);
    this.#firstNew = this.end;
    return entries;
  }

  /** Adds the entries that `takeNew` gave an earlier worker of this turn. */
  restore(entries: ConversationEntry[]): void {
    for (const entry of entries) {
      if (entry.view !== undefined) this.#view = shifted(entry.view, this.end);
      this.#write(entry);
    }
    this.#firstNew = this.end;
  }

  /** Makes this the view of all later calls and turns. */
  adopt(view: View, reason: string): void {
    this.#write({ view: shifted(view, -this.end), reason });
    this.#view = view;
  }

  /** Leaves the running turn out of what later turns send. */
  withdraw(reason: string): void {
    const skips = [...this.#view.skips];
    // Two withdrawn turns in a row have only a view entry between them, and are merged into one range.
    const start = skips.at(-1)?.end === this.turnStart - 1 ? skips.pop()?.start : undefined;
    skips.push({ start: start ?? this.turnStart, end: this.end });
    this.adopt({ ...this.#view, skips }, reason);
  }

  /** A copy of a JSON value with its secrets masked. It remembers the masks, for `unmask`. */
  mask<Value>(value: Value): Value {
    const json = this.#secrets.json(value);
    if (!json.includes("[secret:")) return JSON.parse(json);
    // A text may hold a mask without ever having held the secret.
    const withoutMasks = JSON.parse(JSON.stringify(value).replaceAll("[secret:", "["));
    const masks = [...new Set([...this.#view.masks, ...(this.#secrets.json(withoutMasks).match(MASK) ?? [])])];
    if (masks.length > this.#view.masks.length) this.adopt({ ...this.#view, masks }, "A secret was masked.");
    return JSON.parse(json);
  }

  /**
   * A tool's input with its secrets put back. It throws for the mask of a secret that the conversation never held,
   * because any web page could tell a model to write that mask into a URL. It also throws for one whose
   * secret the worker has lost, which would end up in a file as it is.
   */
  unmask(input: unknown): unknown {
    const json = JSON.stringify(input) ?? "null";
    if (json.includes(UNNAMED_MASK) && this.#view.masks.includes(UNNAMED_MASK)) {
      throw new Error(
        `The call was not run. ${UNNAMED_MASK} stands for a secret whose value is not known. Read its source again, and use what you get in its place.`,
      );
    }
    const isKnown = (mask: string): boolean => this.#secrets.unmask(mask) !== mask;
    const unknown = json.match(MASK)?.find((mask) => isKnown(mask) !== this.#view.masks.includes(mask));
    if (unknown === undefined) return JSON.parse(this.#secrets.unmaskJson(json));
    throw new Error(
      `The call was not run. ${unknown} stands for a secret, whose value no tool has returned or is not available any more.`,
    );
  }

  #write(entry: ConversationEntry): void {
    // APIs refuse half of a surrogate pair.
    const json = JSON.stringify(entry, (_, value) => (typeof value === "string" ? value.toWellFormed() : value));
    this.#store.append(json);
    // Keep the stored form, so that the model sees the same text in this turn as in the next.
    this.#entries.push(JSON.parse(json));
  }
}

/** Only turns of the first release count, which have no command id. Anywhere else, "[secret]" is ordinary text. */
function hasUnnamedMask(entries: readonly ConversationEntry[]): boolean {
  let isOldTurn = false;
  return entries.some(({ opens, commandId, message }) => {
    if (opens) isOldTurn = commandId === undefined;
    return isOldTurn && JSON.stringify(message ?? "").includes(UNNAMED_MASK);
  });
}
