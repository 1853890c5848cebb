import { setImmediate as nextTurn } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Steps } from "../../src/worker/steps.js";

/** A program says words, pauses, and runs steps, one after the other or together. */
const { program } = fc.letrec((tie) => ({
  program: fc.array(tie("action"), { minLength: 1, maxLength: 3 }),
  action: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("say", "say", "pause"),
    fc.array(tie("program"), { minLength: 1, maxLength: 2 }),
  ),
}));

/**
 * Runs a program until it ends, under a host that follows the specification. Each of `lives` is how many messages a
 * worker sends before it dies. Resolves to the turn's text, and to the words of the runs whose values it has returned.
 */
async function runToEnd(actions, lives, wordOf) {
  const host = { text: "", settled: 0, entries: [] };
  for (let run = 0; ; run++) {
    let left = lives[run] ?? Number.POSITIVE_INFINITY;
    const receive = (take) => left-- > 0 && take();
    const throwIfOver = () => {
      if (left < 0) throw new Error("The worker has died.");
    };
    host.text = host.text.slice(0, host.settled);
    const steps = new Steps("turn", {
      throwIfOver,
      fail: (error) => expect.unreachable(error),
      stream: (text) => text !== "" && receive(() => Object.assign(host, { text: host.text + text })),
      save: async (index, entry, provisional) =>
        receive(() => {
          host.entries[index] = entry;
          if (!provisional) host.settled = host.text.length;
        }),
    });
    const perform = async (list, path) => {
      const words = [];
      for (const [index, action] of list.entries()) {
        const place = `${path}${index}`;
        if (action === "pause") await nextTurn();
        else if (action === "say") {
          words.push(wordOf(place, path === "" ? 0 : run));
          steps.say(words.at(-1));
        } else {
          const step = (inner, at) => steps.run(`${place}/${at}`, () => perform(inner, `${place}/${at}/`));
          words.push(...(await Promise.all(action.map(step))).flat());
        }
      }
      return words;
    };
    steps.restore(structuredClone(host.entries));
    const words = await perform(actions, "").catch((error) => expect(error.message).toBe("The worker has died."));
    if (left >= 0) steps.complete();
    if (left >= 0) return { text: host.text, words };
  }
}

const lives = fc.array(fc.nat(14), { minLength: 1, maxLength: 3 });
const wordsIn = (text) => text.match(/\[.*?\]/g) ?? [];

test.each([
  ["the same", (place) => `[${place}]`],
  ["something else", (place, run) => `[${place} in run ${run}]`],
  ["partly something else", (place, run) => `[${place} in run ${place.endsWith("0") ? 0 : run}]`],
])("each word is in the text once, if a step that was cut off says %s the next time", async (_what, wordOf) => {
  const holds = async (actions, lives) => {
    const { text, words } = await runToEnd(actions, lives, wordOf);
    expect(wordsIn(text).sort()).toEqual(words.toSorted());
  };
  await fc.assert(fc.asyncProperty(program, lives, holds), { seed: 1, numRuns: 400 });
});

test("a step that says something else the next time keeps its text in order with that of its inner steps", async () => {
  const actions = ["say", [["say", [["say"]], "say", [["say"]], "say"]], "say"];
  for (let life = 0; life < 12; life++) {
    const { text, words } = await runToEnd(actions, [life], (place, run) => `[${place} in run ${run}]`);
    expect(wordsIn(text)).toEqual(words);
  }
});
