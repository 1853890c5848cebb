// v1/fleet holds a host's state directory and the streams of its namespace, as the first release left them. The host
// had closed in the middle of a turn. The worker then finished it and wrote a file, and the node left.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect, headers } from "@nats-io/transport-node";
import { expect, onTestFinished, test, vi } from "vitest";
import { fleetHost, ownServer, SKIPPED, WITHOUT_NATS } from "../fleet/support.js";
import { answer, scratch, sdkWorker } from "../host/support.js";

const STORED = new URL("v1/fleet/", import.meta.url);
const NOTES = sdkWorker(`async (turn) => {
  const fs = await import("node:fs"), file = turn.stateDir + "/notes";
  fs.appendFileSync(file, turn.prompt + "\\n");
  return fs.readFileSync(file, "utf8");
}`);

test.skipIf(WITHOUT_NATS)(`a fleet's streams of the first release give their turn and files ${SKIPPED}`, async () => {
  const { recordedAt, commandId, streams } = JSON.parse(readFileSync(new URL("streams.json", STORED), "utf8"));
  const { url } = await ownServer();
  const nc = await connect({ servers: url });
  onTestFinished(() => nc.close());
  const jsm = await jetstreamManager(nc);
  for (const { config, consumers, messages } of streams) {
    await jsm.streams.add(config);
    for (const consumer of consumers) await jsm.consumers.add(config.name, consumer);
    for (const { subject, operation, data } of messages) {
      const marks = headers();
      if (operation) marks.set("KV-Operation", operation);
      await jsm.jetstream().publish(subject, data, { headers: marks });
    }
  }
  const stateDir = join(scratch(), "state");
  cpSync(new URL("state", STORED), stateDir, { recursive: true });
  // Streams keep events for an hour, so the next host comes within that.
  vi.useFakeTimers({ toFake: ["Date"], now: recordedAt, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());

  const nats = { servers: url, namespace: "stored" };
  const { host } = await fleetHost(nats, { stateDir, agents: { it: NOTES }, faulty: true });
  const agent = await host.get("a");
  expect(await agent.turn(commandId).result).toMatchObject({ status: "succeeded", output: "begun and finished" });
  expect((await answer(agent, "two")).output).toBe("one\ntwo\n");
});
