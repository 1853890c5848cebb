// Resumable turns, schemas and attachments on the command line.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../support/project.js";

const HANDLER = `export default async function handler(turn) {
  await turn.say("Begun. ");
  if (turn.prompt === "hold" && turn.resumes === 0) await turn.step("hold", () => turn.steering.next());
  return turn.prompt === "hold" ? "Resumed." : turn.attachments.map(({ name, mediaType }) => [name, mediaType]);
}
Object.assign(handler, { resumable: true, attachments: true });`;

function withFiles(files = {}) {
  const made = project({ agents: { it: { module: "it.mjs" } } });
  for (const [name, text] of Object.entries({ "it.mjs": HANDLER, ...files })) writeFileSync(join(made.cwd, name), text);
  return made;
}

test("run attaches files, prints only a value that fits, and refuses files that it can't use", async () => {
  const { tw } = withFiles({
    "a.txt": "Hi",
    "list.json": '{"type":"array"}',
    "bad.json": '{"type":7}',
    "text.json": '{"type":"string"}',
  });
  const fitting = await tw("run", "--attach", "a.txt", "--output-schema", "list.json", "it", "go");
  expect([fitting.status, JSON.parse(fitting.stdout)]).toEqual([0, [["a.txt", "text/plain"]]]);
  const failure = (status, text) => ({ status, stdout: "", stderr: expect.stringContaining(text) });
  expect(await tw("run", "--output-schema", "text.json", "it", "go")).toMatchObject(failure(1, "invalid_value"));
  expect(await tw("run", "--output-schema", "bad.json", "it", "go")).toMatchObject(failure(2, "bad.json"));
  expect(await tw("run", "--attach", "none.png", "it", "go")).toMatchObject(failure(2, "none.png"));
});

test("SIGTERM to serve suspends a turn for the next host, and Ctrl-C of run still stops its agent", async () => {
  const { start, json } = withFiles();
  const served = await start("Serving", "serve");
  const [kept, stopped] = await Promise.all(
    ["kept", "stopped"].map((id) => start("Begun.", "run", "--id", id, "it", "hold")),
  );
  stopped.child.kill("SIGINT");
  await stopped.done;
  served.child.kill("SIGTERM");
  expect(await kept.done).toMatchObject({ status: 0, stdout: "Begun. Resumed.\n" });
  const { agents } = await json("ps");
  expect(Object.fromEntries(agents.map(({ id, turn }) => [id, turn]))).toEqual({
    kept: "succeeded",
    stopped: "canceled",
  });
});
