// What the kit and a puppet's process say to each other. Both ends are ours, so it is no public format.

/** Part of a write: bytes in base64, a run of spaces, or a pause that ends one write and begins another. */
export type Piece = { bytes: string } | { spaces: number } | { pauseMs: number };

/** Orders are carried out one after another, except `sync`, which is answered at once. */
export type Order =
  | { order: "read"; inbox: string | undefined }
  // With `stream`, the bytes go to that connection to the inbox, and not to `fd`.
  | { order: "write"; fd: 1 | 2; stream?: number | undefined; pieces: Piece[]; thenExit?: number | undefined }
  | { order: "fork" }
  | { order: "ignore-sigint" }
  | { order: "sync" };

export interface Hello {
  news: "hello";
  pid: number;
  /** Set in a puppet's child. */
  parent: number | undefined;
  /** The agent's name, then whatever the host added. */
  args: string[];
  launch: string | undefined;
}

export type News =
  | Hello
  | { news: "done"; id: number; ok: boolean }
  /** Stream 0 is standard input. The others are connections to the inbox. */
  | { news: "data"; stream: number; bytes: string }
  | { news: "end"; stream: number }
  | { news: "sigterm" };
