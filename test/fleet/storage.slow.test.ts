// What a fleet stores in NATS, and what happens when there is no room for it.
import { rmSync } from "node:fs";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";
import { openHost } from "@turnwire/runtime";
import { natsFleet } from "@turnwire/runtime/nats";
import { describe, expect, onTestFinished, test } from "vitest";
import { answer, scratch, sdkWorker, testHost } from "../host/support.js";
import { fleetHost, ownServer, SKIPPED, WITHOUT_NATS } from "./support.js";

const MIB = 1024 * 1024;
/** It adds its prompt to a file, or as many bytes as a number in the prompt says, and answers with the file's size. */
const NOTES = sdkWorker(`async (turn) => {
  const fs = await import("node:fs"), file = turn.stateDir + "/notes";
  if (turn.prompt === "where") return file;
  fs.appendFileSync(file, "x".repeat(Number(turn.prompt)) || turn.prompt);
  return String(fs.statSync(file).size);
}`);
const setup = () => ({ agents: { it: NOTES }, stateDir: scratch(), faulty: true });

async function account(limits = "") {
  const { url } = await ownServer(`accounts { A { jetstream { ${limits} }, users: [{ user: a, password: a }] } }`);
  const nc = await connect({ servers: url, user: "a", pass: "a" });
  onTestFinished(() => nc.close());
  const jsm = await jetstreamManager(nc);
  const streams = () => jsm.streams.list().next();
  const total = async (part) => (await streams()).reduce((sum, stream) => sum + part(stream), 0);
  /** Another program takes all the room that there is. */
  const fill = async () => {
    await jsm.streams.add({ name: "other", subjects: ["other"] });
    const fits = (bytes) =>
      jsm
        .jetstream()
        .publish("other", Buffer.alloc(bytes))
        .then(Boolean, () => false);
    for (const bytes of [65_536, 1024, 0]) while (await fits(bytes));
  };
  return { nats: { servers: url, user: "a", password: "a" }, jsm, total, fill };
}

describe.skipIf(WITHOUT_NATS)(`a fleet's streams ${SKIPPED}`, () => {
  test("get what a turn has added to a file, and not the whole file", async () => {
    const { nats, total } = await account();
    const options = setup();
    const { host } = await fleetHost(nats, options);
    const agent = await host.spawn("it", { id: "a" });
    await answer(agent, "500000");
    const before = await total(({ state }) => state.bytes);
    await answer(agent, "2000");
    expect((await total(({ state }) => state.bytes)) - before).toBeLessThan(20_000);
    await host.close();
    expect((await answer(await (await testHost(options)).get("a"), "1")).output).toBe("502001");
  });

  test("get only the changes when an agent is launched again, unless its node has lost its copy", async () => {
    const { nats, total } = await account();
    const { host } = await fleetHost(nats, setup());
    const agent = await host.spawn("it");
    const relaunch = async (prompt) => {
      await agent.stop();
      return (await answer(agent, prompt)).output;
    };
    await answer(agent, "500000");
    const before = await total(({ state }) => state.bytes);
    expect([await relaunch("2000"), await relaunch("2000")]).toEqual(["502000", "504000"]);
    expect((await total(({ state }) => state.bytes)) - before).toBeLessThan(50_000);
    const copy = await relaunch("where");
    await agent.stop();
    rmSync(copy);
    expect(await relaunch("1")).toBe("504001");
  });

  test("get a size where the account requires one, and maxBytes changes it", async () => {
    const { nats, total } = await account("max_file: 64MB, max_bytes_required: true");
    const { host } = await fleetHost(nats, setup());
    expect((await answer(await host.spawn("it"), "1")).output).toBe("1");
    await host.close();
    const size = async () => Math.round((await total(({ config }) => config.max_bytes)) / MIB);
    expect(await size()).toBe(32);
    await (await openHost({ fleet: natsFleet({ ...nats, maxBytes: 8 * MIB }) })).close();
    expect(await size()).toBe(8);
    const tooLarge = openHost({ fleet: natsFleet({ ...nats, maxBytes: 1024 * MIB }) });
    await expect(tooLarge).rejects.toThrow(/is full.*maxBytes/);
  });

  test("fail only the turns whose prompt or state has no room", async () => {
    const { nats } = await account("max_file: 2MB");
    const { host } = await fleetHost(nats, { ...setup(), limits: { maxPromptBytes: 4 * MIB } });
    const [sends, writes, bystander] = await Promise.all([1, 2, 3].map(() => host.spawn("it")));
    await Promise.all([sends, writes, bystander].map((agent) => answer(agent, "1")));
    const { pid } = await bystander.info();
    const outcomes = await Promise.all([answer(sends, "x".repeat(3 * MIB)), answer(writes, `${3 * MIB}`)]);
    for (const { error } of outcomes) expect(error?.message).toContain("NATS is full");
    for (const agent of [sends, writes, bystander]) expect((await answer(agent, "1")).output).toBe("2");
    expect((await bystander.info()).pid).toBe(pid);
  });

  test("in a full account fail each send, and work again once there is room", async () => {
    const { nats, jsm, fill } = await account("max_file: 1MB");
    const { host } = await fleetHost(nats, { ...setup(), leaseMs: 4000 });
    const agent = await host.spawn("it");
    await answer(agent, "1");
    await fill();
    const outcomes = await Promise.all([answer(agent, "x".repeat(5000)), answer(await host.spawn("it"), "1")]);
    for (const { error } of outcomes) expect(error?.message).toContain("NATS is full");
    await jsm.streams.delete("other");
    expect((await answer(agent, "1")).output).toBe("2");
  });
});
