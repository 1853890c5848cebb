// What every healthy agent under stress does, on any launcher. The prompt's first word chooses.
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

/** @param {import("@turnwire/runtime").Turn} turn */
export default async function handle(turn) {
  const [word = "", rest = ""] = turn.prompt.split(/ (.*)/s);
  const { signal } = turn;
  if (word === "echo") {
    for (const piece of rest.split(/(?<= )/)) await turn.say(piece);
  } else if (word === "hold") {
    await turn.say("so far");
    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
  } else if (word === "await") {
    // A file ends the turn, so that it can be ended while the host can't be reached.
    await turn.say("so far");
    while (!existsSync(rest)) await sleep(500, undefined, { signal });
  } else if (word === "repeat") {
    for (let said = 0; said < Number(rest); said++) await turn.say(`${"x".repeat(999)}\n`);
  } else if (word === "blob") {
    await turn.say("x".repeat(Number(rest)));
  } else if (word === "patience") {
    const task = await turn.spawn("handler", "hold");
    await turn.wait({ timeoutMs: Number(rest) });
    await task.cancel();
    await task.wait();
  } else if (word === "ask") {
    const asked = turn.ask({ kind: "iteration_checkpoint", summary: rest });
    await turn.say(
      await asked.then(
        ({ action }) => action,
        ({ code }) => code,
      ),
    );
  } else if (word === "tree") {
    // "tree a,b PROMPT" gives PROMPT to an a and to a b, and joins their outputs.
    const [names = "", prompt = ""] = rest.split(/ (.*)/s);
    const tasks = await Promise.all(names.split(",").map((name) => turn.spawn(name, prompt)));
    const outcomes = await Promise.all(tasks.map((task) => task.wait()));
    await turn.say(
      outcomes.map(({ status, output, error }) => (status === "succeeded" ? output : error?.message)).join("+"),
    );
  } else {
    throw new Error(`There is no such prompt as ${word}.`);
  }
}
