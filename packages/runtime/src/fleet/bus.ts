// Opens the connection to NATS, retries requests on it, and explains its errors.
import { setTimeout as sleep } from "node:timers/promises";
import {
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamClient,
  type JetStreamManager,
  jetstreamManager,
} from "@nats-io/jetstream";
import { type KV, Kvm } from "@nats-io/kv";
import { connect, errors, type NatsConnection } from "@nats-io/transport-node";
import { abortable } from "../base/abortable.js";
import { HostError, messageOf } from "../base/errors.js";
import type { Logger } from "../base/logger.js";
import { addressOf } from "./address.js";
import { type Names, namesOf } from "./names.js";
import type { NatsOptions } from "./options.js";

/** The time allowed for connecting, shared between all servers. */
const CONNECT_MS = 5000;
/** A request is sent again after this time, since a leader that has died never answers. */
export const REQUEST_MS = 2000;
/** The time between pings to NATS. Two without an answer make the client try another server, well within a lease. */
const PING_MS = 2000;
/** How long to wait for a cluster to elect a leader. An election takes up to 9 s, and may have to be repeated. */
const ELECTION_MS = 20_000;
const TEMPORARILY_UNAVAILABLE = 10008;
/** The error codes for a full account, a server at its storage limit, and a full disk. */
const NO_ROOM = [10002, 10023, 10047];
/** A stream that is at its own limit gives this code, which it also uses for other failures. */
const STORE_FAILED = 10077;
/** How long a message that NATS has no room for is tried again, since older ones may be about to expire. */
export const FULL_MS = 5000;
export const FULL_ADVICE = "Raise the storage limit of the NATS account, or maxBytes";
const FIRST_RETRY_MS = 50;
const SLOWEST_RETRY_MS = 500;
/** Warnings are limited to one in this time, because one outage fails every request. */
const WARN_EVERY_MS = 10_000;

/** A connection to NATS, for one namespace. It reconnects for as long as it is open. */
export interface Bus {
  nc: NatsConnection;
  js: JetStreamClient;
  jsm: JetStreamManager;
  roster: KV;
  leases: KV;
  names: Names;
  logger: Logger;
  /** Names the servers in messages, such as `NATS at a:4222`. It has no credentials. */
  where: string;
  /** Logs a failure that will be tried again. */
  warn(doing: string, error: unknown): void;
}

/** Rejects within 5 s if no server takes the connection, and within 2 s more if it has no JetStream. */
export async function openBus(
  options: NatsOptions,
  role: "host" | "node",
  logger: Logger,
  signal?: AbortSignal,
): Promise<Bus> {
  const names = namesOf(options.namespace);
  const address = addressOf(options);
  const where = `NATS at ${address.servers.join(", ")}`;
  const connecting = connect({
    ...address,
    name: `turnwire ${role} ${names.namespace}`,
    inboxPrefix: `_INBOX.${names.root}.${role}`,
    timeout: CONNECT_MS / address.servers.length,
    pingInterval: PING_MS,
    maxReconnectAttempts: -1,
    reconnectTimeWait: SLOWEST_RETRY_MS,
    ignoreAuthErrorAbort: true,
    // Otherwise each request captures two stack traces, which costs more than the rest of it.
    noAsyncTraces: true,
  });
  try {
    const nc = await abortable(connecting, signal);
    if (!nc.info?.jetstream) await assertJetStream(nc, where);
    const jsm = await jetstreamManager(nc, { timeout: REQUEST_MS, checkAPI: false });
    const js = jsm.jetstream();
    const kvm = new Kvm(js);
    const [roster, leases] = await Promise.all([kvm.open(names.buckets.roster), kvm.open(names.buckets.leases)]);
    let warnedAt = Number.NEGATIVE_INFINITY;
    const warn = (doing: string, error: unknown): void => {
      if (nc.isClosed() || performance.now() - warnedAt < WARN_EVERY_MS) return;
      warnedAt = performance.now();
      logger.warn({}, `Could not ${doing}, and will try again. ${explain(where, error).message}`);
    };
    return { nc, js, jsm, roster, leases, names, logger, where, warn };
  } catch (error) {
    connecting.then((nc) => nc.close()).catch(() => {});
    if (signal?.aborted) throw error;
    // In TLS 1.3 a server refuses a client after the handshake, which the client only sees as silence.
    const mayWantCertificate = address.tls !== undefined && error instanceof errors.TimeoutError;
    throw explain(where, mayWantCertificate ? "no answer came. The server may want a client certificate" : error);
  }
}

/** A server without JetStream of its own may still lead to one that has it. */
async function assertJetStream(nc: NatsConnection, where: string): Promise<void> {
  try {
    await jetstreamManager(nc, { timeout: REQUEST_MS });
  } catch (error) {
    if (isDenial(error)) throw error;
    throw new HostError("fleet_unavailable", `${where} has JetStream turned off. Start nats-server with -js.`);
  }
}

/** Calls `attempt` until it succeeds. It rejects only once `signal` is aborted. */
export async function retryUntilDone<Value>(
  bus: Bus,
  doing: string,
  signal: AbortSignal,
  attempt: (again: boolean) => Promise<Value>,
): Promise<Value> {
  for (let failures = 0; ; failures++) {
    signal.throwIfAborted();
    try {
      return await attempt(failures > 0);
    } catch (error) {
      if (!signal.aborted) bus.warn(doing, error);
      await sleep(Math.min(FIRST_RETRY_MS * 2 ** failures, SLOWEST_RETRY_MS), undefined, { signal });
    }
  }
}

/**
 * Runs a request during startup. It retries while the cluster may be electing a leader, and rejects for any other
 * failure.
 */
export async function retryDuringElection<Value>(
  signal: AbortSignal | undefined,
  attempt: () => Promise<Value>,
): Promise<Value> {
  for (const start = performance.now(); ; await sleep(SLOWEST_RETRY_MS, undefined, { signal })) {
    try {
      return await attempt();
    } catch (error) {
      const cause = error instanceof JetStreamApiError ? error : (error as Error).cause;
      const isRefusal = cause instanceof JetStreamApiError && cause.code !== TEMPORARILY_UNAVAILABLE;
      const isFinal = isRefusal || error instanceof HostError || isDenial(error);
      if (isFinal || performance.now() - start > ELECTION_MS) throw error;
    }
  }
}

/** Runs `work` now, and again `pauseMs` after each end of it, until `signal` is aborted. */
export async function repeat(pauseMs: number, signal: AbortSignal, work: () => Promise<void>): Promise<void> {
  while (!signal.aborted) {
    await work();
    await sleep(pauseMs, undefined, { signal }).catch(() => {});
  }
}

/** Whether a compare-and-set has lost. */
export function isConflict(error: unknown): boolean {
  const codes: number[] = [JetStreamApiCodes.StreamWrongLastSequence, JetStreamApiCodes.StreamWrongLastSequenceUnknown];
  return error instanceof JetStreamApiError && codes.includes(error.code);
}

/** Whether NATS has refused to store something because it has no room. */
export function isFull(error: unknown): boolean {
  const cause = error instanceof JetStreamApiError ? error : (error as Error | undefined)?.cause;
  if (!(cause instanceof JetStreamApiError)) return false;
  return (
    NO_ROOM.includes(cause.code) || (cause.code === STORE_FAILED && /maximum|too large|to large/.test(cause.message))
  );
}

/** Whether the stream or the consumer that was asked about doesn't exist. */
export function isMissing(error: unknown): boolean {
  const codes: number[] = [JetStreamApiCodes.StreamNotFound, JetStreamApiCodes.ConsumerNotFound];
  return error instanceof JetStreamApiError && codes.includes(error.code);
}

/** Whether the server won't let this user do it, so that trying again is no use. */
function isDenial(error: unknown): boolean {
  return explain("", error).code === "fleet_denied";
}

/**
 * Turns an error of the NATS client into one that names the fix. The original is not kept as the cause, since it may
 * hold credentials.
 */
export function explain(where: string, error: unknown): HostError {
  if (error instanceof HostError) return error;
  const causes = [error, (error as Error | undefined)?.cause];
  const has = (kind: new (...args: never[]) => Error): Error | undefined =>
    causes.find((cause): cause is Error => cause instanceof kind);
  if (has(errors.AuthorizationError) ?? has(errors.UserAuthenticationExpiredError)) {
    return new HostError("fleet_denied", `${where} refused the credentials. Check the user, token or creds file.`);
  }
  const forbidden = has(errors.PermissionViolationError);
  if (forbidden !== undefined) {
    return new HostError("fleet_denied", `${where} says: ${forbidden.message}. Give this user that permission.`);
  }
  const text = messageOf(error);
  let message = `Can't use ${where}: ${text}. Check the URL, and that the server is running.`;
  if (isFull(error))
    message = `${where} is full: ${text}. Its account must have room for maxBytes, and maxBytes for the traffic.`;
  else if (error instanceof JetStreamApiError || has(JetStreamApiError)) message = `${where} says: ${text}.`;
  else if (has(errors.NoRespondersError)) message = `JetStream doesn't answer on ${where}. It may have no leader.`;
  else if (/tls|ssl|cert/i.test(`${text} ${(error as NodeJS.ErrnoException | undefined)?.code}`))
    message = `TLS with ${where} failed: ${text.trim()}. Check caFile, certFile and keyFile, and the server's own.`;
  return new HostError("fleet_unavailable", message);
}
