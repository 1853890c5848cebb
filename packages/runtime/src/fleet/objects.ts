// Stores the batches that exceed the server's payload limit. Objects expire by age, as the messages in the streams do.
import { randomUUID } from "node:crypto";
import { type ObjectStore, Objm, setSha256Backend } from "@nats-io/obj";
import { abortable } from "../base/abortable.js";
import type { Bus } from "./bus.js";

/** On a message that has no payload, the name of the object that stands for it. */
export const OBJECT_HEADER = "Turnwire-Object";
/** The timeout for reading an object. The client would wait for ever if the server that it reads from dies. */
const READ_MS = 30_000;
/**
 * The size of an object's chunks. It is large, because each chunk waits for the one before. The client makes them
 * smaller if the server's limit demands it.
 */
const CHUNK_BYTES = 512 * 1024;

// The default hash is written in JavaScript, and is slow enough to delay a renewal of the lease.
setSha256Backend("native");

const storeOf = ({ js, names }: Bus): Promise<ObjectStore> => new Objm(js).open(names.buckets.objects, false);

/** Stores the bytes as a new object, and resolves to its name. */
export async function putObject(bus: Bus, bytes: Uint8Array): Promise<string> {
  const name = randomUUID();
  await (await storeOf(bus)).putBlob({ name, options: { max_chunk_size: CHUNK_BYTES } }, bytes);
  return name;
}

/** Reads an object. Resolves to undefined if it has expired. */
export async function getObject(bus: Bus, name: string): Promise<Uint8Array | undefined> {
  return (await abortable((await storeOf(bus)).getBlob(name), AbortSignal.timeout(READ_MS))) ?? undefined;
}
