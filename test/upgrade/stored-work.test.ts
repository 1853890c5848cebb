// The release a754892 wrote v1/work/state in /tmp/turnwire-sample, beside the repository that repository.bundle holds.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { inspect, loadSqlite } from "@turnwire/runtime/internal";
import { expect, test } from "vitest";
import { cannedModel, linesOf, modelCommand } from "../bridges/canned-model.js";
import { answer, scratch, testHost } from "../host/support.js";

const SAMPLE = fileURLToPath(new URL("v1/work", import.meta.url));
const sh = (cwd, script) => execFileSync("sh", ["-ec", script], { cwd, encoding: "utf8", stdio: "pipe" });

async function restore(agents = {}) {
  const root = scratch();
  const [stateDir, repository] = [join(root, "state"), join(root, "repository")];
  cpSync(join(SAMPLE, "state"), stateDir, { recursive: true });
  sh(root, `git clone -q -b main '${SAMPLE}/repository.bundle' repository`);
  sh(repository, "git fetch -q origin 'refs/turnwire/*:refs/turnwire/*'; echo uncommitted >> notes.txt");
  const host = await testHost({
    stateDir,
    agents: { shell: { handler: (turn) => sh(turn.cwd, turn.prompt) }, ...agents },
  });
  /** A stored outcome never changes, so it names the place where the directory was. */
  const moved = ({ path }) => join(stateDir, "patches", basename(dirname(path)), basename(path));
  return { host, stateDir, repository, moved };
}

test("a stored conversation goes on, with its tool call", async () => {
  const model = await cannedModel();
  const { host } = await restore({ chat: { command: modelCommand(model.url) } });
  const chat = await host.get("chat");
  expect(await chat.turn("c1").result).toMatchObject({
    status: "succeeded",
    output: "Let me look.\n\nIt is 21 °C in Zürich.",
    usage: { inputTokens: 20, outputTokens: 10 },
  });
  expect(await answer(chat, "And Bern?")).toMatchObject({ status: "succeeded", output: "ok" });
  expect(linesOf(model.requests[0]).filter((line) => !line.startsWith("system"))).toEqual([
    "user: How warm is Zürich?",
    "assistant: Let me look.",
    'tool: {"celsius":21}',
    "assistant: It is 21 °C in Zürich.",
    "user: Thank you.",
    "assistant: You are welcome.",
    "user: And Bern?",
  ]);
});

test("stored patches apply, and a stored outcome that nobody had taken is handed over", async () => {
  const { host, repository, moved } = await restore();
  const { outcomes } = await (await host.coordinator({ id: "main", delegates: ["shell"] })).wait();
  expect(outcomes).toMatchObject([{ status: "succeeded", agent: "shell" }]);
  for (const { patch } of [await (await host.get("editor")).turn("e1").result, outcomes[0]]) {
    sh(repository, `git apply '${moved(patch)}'`);
  }
  expect(sh(repository, "cat notes.txt task.txt")).toBe("one\nuncommitted\nedited\nfrom a task\n");
  expect([...readFileSync(join(repository, "data.bin"))]).toEqual([0, 1, 255]);
});

test("a stored patch is merged into the user's files", async () => {
  const { stateDir, repository } = await restore();
  const store = inspect(stateDir);
  const result = await store.applyPatch("editor", repository).finally(() => store.close());
  expect(result).toMatchObject({ changed: ["data.bin", "notes.txt"], conflicts: [] });
  expect(sh(repository, "cat notes.txt")).toBe("one\nuncommitted\nedited\n");
});

test("a stored agent gets its worktree back, with its work", async () => {
  const { host, repository } = await restore();
  const { output, patch } = await answer(await host.get("editor"), "echo again >> notes.txt; ls");
  expect([output, sh(repository, `git apply '${patch.path}'; cat notes.txt`)]).toEqual([
    "data.bin\nnotes.txt\n",
    "one\nuncommitted\nedited\nagain\n",
  ]);
});

test("a stored approval is still pending, and can be decided", async () => {
  const { host } = await restore();
  const calls = [{ id: "1", name: "deploy", input: { to: "staging" } }];
  expect(await host.approvals()).toMatchObject([
    { id: "a36", agentId: "main", request: { kind: "tool_review", calls } },
  ]);
  await host.decide("a36", { action: "approve_tools" });
  expect(await host.approvals()).toEqual([]);
});

test.each(["a command", "a host"])(
  "stored turns have their history and their usage when %s reads them",
  async (who) => {
    const stateDir = join(scratch(), "state");
    cpSync(join(SAMPLE, "state"), stateDir, { recursive: true });
    // The sample's only usage is a root's, so this makes that agent a child.
    const db = new (loadSqlite())(join(stateDir, "store.db"), {});
    db.exec(
      `UPDATE agents SET parent = 'main', spec = json_set(spec, '$.ancestors', json('["main"]')) WHERE id = 'chat'`,
    );
    db.close();
    const reader = who === "a host" ? await testHost({ stateDir }) : inspect(stateDir);
    const chat = await reader.get("chat");
    const turns = [];
    for await (const turn of chat.turns()) turns.push(turn);
    expect(turns).toMatchObject([
      { prompt: "How warm is Zürich?", queuedAt: expect.any(String), outcome: { usage: { inputTokens: 20 } } },
      { prompt: "Thank you.", outcome: { output: "You are welcome." } },
    ]);
    const usage = { inputTokens: 30, outputTokens: 15, modelCalls: 3, toolCalls: 1, unreportedCalls: 0 };
    expect(await chat.info()).toMatchObject({ usage, treeUsage: usage });
    expect(await (await reader.get("main")).info()).toMatchObject({ usage: { inputTokens: 0 }, treeUsage: usage });
    expect(await reader.usage({ by: "definition" })).toMatchObject({ groups: [{ definition: "chat", usage }] });
    await reader.close();
  },
);
