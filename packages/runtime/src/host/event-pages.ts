import type { CallResults } from "../api/calls.js";
import type { StoreReader } from "../core/store.js";

const PAGE_EVENTS = 200;

/** The next events of one agent, or of all. */
export function readPage(
  store: StoreReader,
  after: number | "now",
  agentId: string | undefined,
): CallResults["events"] {
  const newest = store.lastCursor();
  if (after === "now") return { events: [], cursor: newest, newest };
  const dropped = store.droppedCursor();
  if (after < dropped) {
    const gap = { type: "gap", cursor: dropped, agentId: agentId ?? "", at: new Date().toISOString() } as const;
    return { events: [gap], cursor: dropped, newest };
  }
  const { events, more } = store.page(after, agentId, PAGE_EVENTS);
  const last = events.at(-1)?.cursor ?? after;
  // `last` can be past `newest`, because a host may add events while another process reads the store's file.
  return { events, cursor: more ? last : Math.max(newest, last), newest };
}
