// What a client and a host say to each other: one JSON object on each line. It is not a public format.
import type { Socket } from "node:net";
import { LineSplitter } from "@turnwire/protocol";
import type { HostErrorCode } from "../base/errors.js";

/** The version of this format. Raise it only if a call changes in a way that an older peer would misread. */
export const CONTROL_VERSION = 1;
/**
 * The longest line on the control socket. It is above a worker's limit, since it may list many agents or large events.
 */
const MAX_CONTROL_BYTES = 400 * 1024 * 1024;

export type ClientLine =
  | { id: number; hello: number; key: string }
  | { id: number; method: string; params: object }
  | { id: number; abort: true };

export type HostLine =
  { id: number; value: unknown } | { id: number; error: { code?: HostErrorCode; message: string } };

/** Reads JSON lines from a socket, and disconnects a peer that sends a line without a numeric id. */
export function readLines<Line>(socket: Socket, take: (line: Line) => void): void {
  const splitter = new LineSplitter(MAX_CONTROL_BYTES);
  socket.on("error", () => {});
  socket.on("data", (chunk: Buffer) => {
    for (const frame of splitter.push(chunk)) {
      const line = parseLine(frame.text);
      if (line === undefined) socket.destroy();
      if (!socket.destroyed) take(line as Line);
    }
  });
}

export function writeLine(socket: Socket, line: ClientLine | HostLine): void {
  if (socket.writable) socket.write(`${JSON.stringify(line)}\n`);
}

function parseLine(text: string): object | undefined {
  try {
    const value = JSON.parse(text);
    return typeof value?.id === "number" ? value : undefined;
  } catch {
    return undefined;
  }
}
