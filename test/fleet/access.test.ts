// Getting in: addresses, credentials, TLS and permissions, against the real server.
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { inspect } from "node:util";
import { connect, nkeys } from "@nats-io/transport-node";
import { openHost } from "@turnwire/runtime";
import { inspectFleet, natsFleet, startNode } from "@turnwire/runtime/nats";
import { describe, expect, onTestFinished, test } from "vitest";
import { answer, scratch } from "../host/support.js";
import { ROOT } from "../support/turnwire.js";
import { hasFeatureFlags } from "./servers.js";
import { fleetHost, ownServer, SKIPPED, SUBPROCESS, WITHOUT_NATS } from "./support.js";

const agents = { it: SUBPROCESS };
const PASSWORD = "hunter2/@hunter2";

/** How a host and a node are refused, which must be alike, and must not show the password. */
async function refusal(nats) {
  const errors = await Promise.all(
    [openHost({ fleet: natsFleet(nats) }), startNode({ ...nats, agents })].map((opening) =>
      opening.then((opened) => opened.close()).catch((error) => error),
    ),
  );
  expect(inspect(errors, { depth: 10 })).not.toContain("hunter2");
  expect(errors[1]?.code).toBe(errors[0]?.code);
  return `${errors[0]?.code}: ${errors[0]?.message}`;
}

async function works(nats, node = {}, prompt = "hi") {
  const { host, nodes } = await fleetHost(nats, { agents, limits: { maxOutputBytes: 1e6 } }, [node]);
  expect((await answer(await host.spawn("it"), prompt)).output === prompt).toBe(true);
  await host.close();
  await nodes[0].close();
  return nodes[0].logger.lines;
}

test("options that are wrong are refused before anything is opened", async () => {
  const servers = "nats://127.0.0.1:1";
  expect(() => natsFleet({ servers, namespace: "a.>" })).toThrow(/namespace: must be 1 to 48 of/);
  expect(() => natsFleet({ servers: [] })).toThrow(/servers/);
  expect(() => natsFleet({ servers, leaseMs: 5 })).toThrow(/leaseMs: must be from 1 s to 2 min/);
  await expect(startNode({ servers, name: "a.*", agents })).rejects.toThrow(/name: must be/);
  await expect(openHost({ fleet: { servers } })).rejects.toThrow(/fleet: must come from natsFleet/);
  expect(await refusal({ servers: `nats://me:${PASSWORD}@127.0.0.1:1` })).toMatch(
    /^invalid_argument: A NATS URL can't/,
  );
  expect(await refusal({ servers, credsFile: join(scratch(), "none") })).toMatch(
    /^invalid_argument: credsFile: ENOENT/,
  );
});

test("a port that is closed, or that never answers, is reported by its address alone", async () => {
  const sockets = [];
  const silent = createServer((socket) => sockets.push(socket.on("error", () => {}))).listen(0, "127.0.0.1");
  await once(silent, "listening");
  const address = `127.0.0.1:${silent.address().port}`;
  const nats = { servers: `nats://me:hunter2@${address}` };
  expect(await refusal(nats)).toContain(`fleet_unavailable: Can't use NATS at ${address}: timeout.`);
  for (const socket of sockets) socket.destroy();
  await once(silent.close(), "close");
  expect(await refusal(nats)).toContain(`fleet_unavailable: Can't use NATS at ${address}: connection refused.`);
});

describe.skipIf(WITHOUT_NATS)(`a real server ${SKIPPED}`, () => {
  test("without JetStream is said to be so", async () => {
    const { url } = await ownServer("", false);
    expect(await refusal({ servers: url })).toMatch(/^fleet_unavailable: .* has JetStream turned off/);
  });

  test("takes a password, also from a URL, and no log shows it", async () => {
    const { url, port } = await ownServer(`authorization { user: me, password: "${PASSWORD}" }`);
    const denied = /^fleet_denied: NATS at 127\.0\.0\.1:\d+ refused the credentials/;
    expect(await refusal({ servers: url })).toMatch(denied);
    expect(await refusal({ servers: url, user: "me", password: "hunter2" })).toMatch(denied);
    const inUrl = { servers: `nats://me:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`, user: undefined };
    const log = await works({ servers: url, user: "me", password: PASSWORD }, inUrl);
    expect(log.join() + JSON.stringify(await inspectFleet(inUrl))).not.toContain("hunter2");
  });

  test("takes a token", async () => {
    const { url, port } = await ownServer(`authorization { token: "hunter2" }`);
    await works({ servers: url, token: "hunter2" }, { servers: `hunter2@127.0.0.1:${port}`, token: undefined });
  });

  test("takes a creds file, also with CRLF", async () => {
    const [operator, system, account, user] = ["Operator", "Account", "Account", "User"].map((kind) =>
      nkeys[`create${kind}`](),
    );
    const jwt = (issuer, subject, nats) => {
      const claims = { iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { version: 2, ...nats } };
      const parts = [{ typ: "JWT", alg: "ed25519-nkey" }, claims].map((part) => Buffer.from(JSON.stringify(part)));
      const signed = parts.map((part) => part.toString("base64url")).join(".");
      return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString("base64url")}`;
    };
    const free = { subs: -1, data: -1, payload: -1 };
    const limits = { ...free, conn: -1, imports: -1, exports: -1, wildcards: true };
    const { url } = await ownServer(`
      operator: "${jwt(operator, operator, { type: "operator" })}"
      system_account: ${system.getPublicKey()}
      resolver: MEMORY
      resolver_preload: {
        ${system.getPublicKey()}: "${jwt(operator, system, { type: "account", limits })}"
        ${account.getPublicKey()}: "${jwt(operator, account, { type: "account", limits: { ...limits, disk_storage: -1, mem_storage: -1 } })}"
      }`);
    const block = (name, text) => `-----BEGIN ${name}-----\r\n${text}\r\n------END ${name}------\r\n\r\n`;
    const credsFile = join(scratch(), "user.creds");
    writeFileSync(credsFile, "hunter2");
    expect(await refusal({ servers: url, credsFile })).toMatch(/doesn't hold a user's JWT and seed/);
    const seed = Buffer.from(user.getSeed()).toString();
    writeFileSync(
      credsFile,
      block("NATS USER JWT", jwt(account, user, { type: "user", ...free })) + block("USER NKEY SEED", seed),
    );
    await works({ servers: url, credsFile });
  });

  test.skipIf(spawnSync("openssl", ["version"]).status !== 0)("checks both certificates (needs openssl)", async () => {
    const serverCalled = async (name) => {
      const [certFile, keyFile] = ["cert.pem", "key.pem"].map((file) => join(scratch(), file));
      const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -days 1".split(" ");
      const more = ["-addext", `subjectAltName=${name}`, "-out", certFile, "-keyout", keyFile];
      execFileSync("openssl", [...request, ...more], { stdio: "ignore" });
      const files = `cert_file: "${certFile}", key_file: "${keyFile}", ca_file: "${certFile}"`;
      const { url } = await ownServer(`tls { ${files}, verify: true, timeout: 10 }`);
      return { servers: url, tls: { caFile: certFile, certFile, keyFile } };
    };
    const nats = await serverCalled("IP:127.0.0.1");
    const wrong = [
      { ...nats, tls: undefined },
      { ...nats, tls: { caFile: nats.tls.caFile } },
      await serverCalled("DNS:localhost"),
    ];
    expect(await Promise.all(wrong.map(refusal))).toEqual([
      expect.stringMatching(/^fleet_unavailable: TLS with .* self-signed/),
      expect.stringMatching(/^fleet_unavailable: TLS with .* certificate/),
      expect.stringMatching(/^fleet_unavailable: TLS with .* does not match/),
    ]);
    await works(nats);
  });

  test("without TLS is not told the password, if the URL says tls://", async () => {
    const { port } = await ownServer();
    expect(await refusal({ servers: `tls://me:hunter2@127.0.0.1:${port}` })).toMatch(/^fleet_unavailable: TLS with/);
  });

  test.for(["", "feature_flags { js_ack_fc_v2: true }"])(
    "needs to allow only what the guide lists %s",
    async (flags, { skip }) => {
      skip(flags !== "" && !hasFeatureFlags(), "Feature flags need nats-server 2.14.");
      const [, settings] = /```conf\n(.*?)```/s.exec(readFileSync(`${ROOT}docs/fleet.md`, "utf8"));
      const conf = settings.replaceAll(/\$\w+_PASSWORD/g, '"hunter2"');
      const server = await ownServer(`max_payload: 64KB\n${flags}\n${conf}`);
      const as = (user, namespace = "prod") => ({ servers: server.url, namespace, user, password: "hunter2" });
      const log = await works(as("host"), as("node"), "x".repeat(200_000));
      expect([log.filter((line) => /Could not/.test(line)), server.log.match(/.*Violation.*/g)]).toEqual([[], null]);

      await expect(startNode({ ...as("node", "other"), agents })).rejects.toMatchObject({ code: "fleet_denied" });
      await expect(openHost({ fleet: natsFleet(as("node")) })).rejects.toMatchObject({ code: "fleet_denied" });
      const nc = await connect({
        servers: server.url,
        user: "node",
        pass: "hunter2",
        inboxPrefix: "_INBOX.turnwire.prod.node",
      });
      onTestFinished(() => nc.close());
      const forbidden = [
        "turnwire.prod.commands.a.1",
        "$KV.turnwire_prod_roster.host",
        "$JS.API.STREAM.DELETE.turnwire_prod_events",
        "$JS.API.STREAM.MSG.GET.turnwire_prod_events",
      ];
      for (const subject of forbidden) await expect(nc.request(subject)).rejects.toThrow(/Permissions Violation/);
    },
  );
});
