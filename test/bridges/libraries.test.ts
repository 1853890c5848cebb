import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../host/support.js";
import { ROOT, turnwire } from "../support/turnwire.js";

const RUNTIME = `${ROOT}packages/runtime`;
const MANIFEST = JSON.parse(readFileSync(`${RUNTIME}/package.json`, "utf8"));
const MODEL = ["worker", "model", "--model", "m"];

/** The optional peers that a command imports, as a hook of the module loader sees them. */
async function peersLoadedBy(args) {
  const cwd = scratch();
  writeFileSync(
    join(cwd, "hooks.mjs"),
    `import { appendFileSync } from "node:fs";
    export const resolve = (name, context, next) => (appendFileSync("loaded", name + "/\\n"), next(name, context));`,
  );
  writeFileSync(
    join(cwd, "spy.mjs"),
    'import { register } from "node:module"; register("./hooks.mjs", import.meta.url);',
  );
  writeFileSync(join(cwd, "mcp.json"), '{"mcpServers":{"x":{"command":"x"}}}');
  const ran = await turnwire(args, { cwd, input: "", env: { NODE_OPTIONS: "--import ./spy.mjs" } });
  expect(ran.status, ran.stderr).toBe(0);
  const loaded = readFileSync(join(cwd, "loaded"), "utf8").split("\n");
  return Object.keys(MANIFEST.peerDependencies).filter((peer) => loaded.some((name) => name.startsWith(`${peer}/`)));
}

test.each([
  [["--help"], []],
  [["run", "hi", "--", process.execPath, `${ROOT}packages/cli/bin/turnwire.js`, "reference", "worker"], []],
  [["worker", "exec", "--", "cat"], []],
  [["worker", "acp", "--", "cat"], ["@agentclientprotocol/sdk"]],
  [MODEL, ["@ai-sdk/openai-compatible"]],
  [
    [...MODEL, "--api", "anthropic", "--mcp-config", "mcp.json"],
    ["@ai-sdk/anthropic", "@modelcontextprotocol/client"],
  ],
])("turnwire %j loads only the libraries that it uses", async (args, peers) => {
  expect(await peersLoadedBy(args)).toEqual(peers);
});

test("without the libraries, the runtime loads, and the model worker and a fleet say how to install them", () => {
  const cwd = scratch();
  const modules = join(cwd, "node_modules");
  for (const name of ["dist", "package.json"])
    cpSync(join(RUNTIME, name), join(modules, MANIFEST.name, name), { recursive: true });
  for (const name of Object.keys(MANIFEST.dependencies)) {
    mkdirSync(dirname(join(modules, name)), { recursive: true });
    symlinkSync(realpathSync(join(RUNTIME, "node_modules", name)), join(modules, name));
  }
  const source = `import "@turnwire/runtime"; import "@turnwire/runtime/exec"; import { modelHandler } from "@turnwire/runtime/model";
    for (const api of ["openai", "anthropic"]) await modelHandler({ model: "m", api }).catch((e) => console.log(e.code, e.message));
    const { natsFleet } = await import("@turnwire/runtime/nats"), { openHost } = await import("@turnwire/runtime");
    await (await openHost()).close();
    await openHost({ fleet: natsFleet({ servers: "127.0.0.1:1" }) }).catch((e) => console.log(e.code, e.message));`;
  const { stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", source], {
    cwd,
    encoding: "utf8",
  });
  expect([stderr, ...stdout.trim().split("\n")]).toEqual([
    "",
    expect.stringMatching(/^library_missing .* Run: npm install @ai-sdk\/openai-compatible@2$/),
    expect.stringMatching(/^library_missing .* Run: npm install @ai-sdk\/anthropic@3$/),
    expect.stringMatching(/^library_missing A fleet .* Run: npm install( @nats-io\/[\w-]+@3\.4){4}$/),
  ]);
  expect(
    Object.keys(MANIFEST.peerDependencies).filter((name) => !MANIFEST.peerDependenciesMeta[name]?.optional),
  ).toEqual([]);
});
