// Usage: node host-work.js WORK STATE_DIR COUNT. Plain JavaScript, so that no compiler is in the measured process.
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { openHost } from "@turnwire/runtime";

/** @import { Agent, Handler, Host, Limits } from "@turnwire/runtime" */

const [work = "", stateDir, given] = process.argv.slice(2);
const count = Number(given);
const LANES = 64;
const TURNWIRE = fileURLToPath(new URL("../packages/cli/bin/turnwire.js", import.meta.url));
const WORDS = "The patch adds a test for each of the three cases, and it keeps the old behaviour.".split(/(?= )/);
const SECRETS = {
  API_KEY: "sk-made-up-0123456789abcdefghijklmnopqrstuv",
  DATABASE_URL: "postgres://app:made-up-password@db/prod",
  TOKEN: "tok_MadeUp0123456789ABCDEFGHIJKLMNOPQRST",
};

/**
 * @param {Partial<Limits>} limits
 * @param {Handler} handler
 */
const open = (limits, handler = (turn) => turn.prompt) =>
  openHost({ stateDir: stateDir || undefined, agents: { it: { handler } }, limits });

/** @param {Agent} agent */
async function oneTurn(agent) {
  const { status } = await (await agent.send("Review the diff")).result;
  if (status !== "succeeded") throw new Error(`A turn has ${status}.`);
}

/**
 * Calls `each` so many times in all, from `lanes` loops at once.
 * @param {number} total
 * @param {number} lanes
 * @param {(lane: number, index: number) => Promise<unknown>} each
 */
function inLanes(total, lanes, each) {
  let next = 0;
  const run = async (/** @type {number} */ lane) => {
    while (next < total) await each(lane, next++);
  };
  return Promise.all(Array.from({ length: lanes }, (_, lane) => run(lane)));
}

const veteranOf = async (/** @type {Host} */ host) =>
  (await host.get("veteran")) ?? host.spawn("it", { id: "veteran" });

/** @type {Record<string, () => Promise<object>>} */
const WORKS = {
  /** Each agent above the third level gives `count` tasks, and waits for them. */
  async tree() {
    /** @param {Parameters<Handler>[0]} turn */
    const handler = async (turn) => {
      const below = Number(turn.prompt);
      if (below === 0) return "1";
      await Promise.all(Array.from({ length: count }, () => turn.spawn("it", String(below - 1))));
      return String((await turn.wait()).outcomes.reduce((sum, { output }) => sum + Number(output), 1));
    };
    const agents = 1 + count + count ** 2 + count ** 3;
    const limits = { maxChildren: count, maxTreeSize: Math.max(agents, 1000) };
    const host = await openHost({ stateDir, agents: { it: { handler, delegates: ["it"] } }, limits });
    const started = performance.now();
    const { output } = await (await (await host.spawn("it")).send("3")).result;
    const ms = performance.now() - started;
    await host.close();
    if (Number(output) !== agents) throw new Error(`The tree counted ${output} of its ${agents} agents.`);
    return { ms, msEach: ms / agents };
  },
  async crowd() {
    let arrived = 0;
    let release = () => {};
    const everyone = new Promise((resolve) => {
      release = () => resolve("done");
    });
    const host = await open({ maxRunning: count }, () => {
      if (++arrived === count) release();
      return everyone;
    });
    /** @type {Promise<void>[]} */
    const turns = [];
    await inLanes(count, LANES, async () => turns.push(oneTurn(await host.spawn("it"))));
    await Promise.all(turns);
    await host.close();
    return { peakMb: (process.resourceUsage().maxRSS * 1024) / 1e6 };
  },

  async turns() {
    const host = await open({ maxRunning: LANES });
    const agents = await Promise.all(Array.from({ length: LANES }, () => host.spawn("it")));
    const peaks = Array(10).fill(0);
    const started = performance.now();
    await inLanes(count, LANES, (lane, index) => {
      const tenth = Math.floor((index * 10) / count);
      if (index % 1000 === 0) peaks[tenth] = Math.max(peaks[tenth], process.memoryUsage.rss() / 1e6);
      return oneTurn(/** @type {Agent} */ (agents[lane]));
    });
    const perSecond = count / ((performance.now() - started) / 1000);
    await host.close();
    return { earlyMb: peaks[1], lateMb: peaks[9], perSecond, peaks };
  },

  /** The same stream with no secret and with three, in turns, so that both meet the same noise. */
  async masking() {
    /** @param {Parameters<Handler>[0]} turn */
    const handler = async (turn) => {
      for (let said = 0; said < count; said++) await turn.say(WORDS[said % WORDS.length] ?? "");
    };
    const host = await openHost({
      stateDir,
      agents: { it: { handler } },
      secrets: ({ id }) => (id === "masked" ? SECRETS : undefined),
    });
    const least = { plain: Number.POSITIVE_INFINITY, masked: Number.POSITIVE_INFINITY };
    for (let round = 0; round < 16; round++) {
      const id = round % 2 === 0 ? "plain" : "masked";
      const agent = (await host.get(id)) ?? (await host.spawn("it", { id }));
      const before = process.cpuUsage();
      await oneTurn(agent);
      const { user, system } = process.cpuUsage(before);
      least[id] = Math.min(least[id], (user + system) / count);
    }
    await host.close();
    return least;
  },

  /** The time of `turnwire send --wait`, after one turn and after `count` more. */
  async sendWait() {
    const host = await open({}, () => "y".repeat(1000));
    const agent = await veteranOf(host);
    const fastest = async () => {
      const times = [];
      for (let run = 0; run < 5; run++) {
        const started = performance.now();
        await promisify(execFile)(process.execPath, [
          TURNWIRE,
          "send",
          "--wait",
          `--state-dir=${stateDir}`,
          agent.id,
          "hi",
        ]);
        times.push(performance.now() - started);
      }
      return Math.min(...times);
    };
    const earlyMs = await fastest();
    await inLanes(count, LANES, () => oneTurn(agent));
    const lateMs = await fastest();
    await host.close();
    return { earlyMs, lateMs };
  },

  /** The time from opening a host to the outcome of a suspended turn that has stored `count` steps. */
  async resume() {
    let ran = 0;
    /** @param {Parameters<Handler>[0]} turn */
    const handler = async (turn) => {
      for (let done = 0; done < count; done++)
        await turn.step("think", () => ({ text: WORDS.join(""), number: ran++ }));
      await turn.ask({ kind: "iteration_checkpoint" });
    };
    const agents = { it: { handler, resumable: true } };
    const first = await openHost({ stateDir, agents });
    const { commandId } = await (await veteranOf(first)).send("Think");
    while ((await first.approvals()).length === 0) await sleep(50);
    await first.close();
    const started = performance.now();
    const host = await openHost({ stateDir, agents, autoApprove: true });
    const { status } = await (await veteranOf(host)).turn(commandId).result;
    const ms = performance.now() - started;
    await host.close();
    if (status !== "succeeded" || ran !== count) throw new Error(`The turn has ${status}, and ran ${ran} steps.`);
    return { ms };
  },

  async waiting() {
    /** @type {Handler} */
    const handler = (turn) => turn.ask({ kind: "iteration_checkpoint" });
    const host = await openHost({ stateDir, agents: { it: { handler, resumable: true } }, limits: { suspendMs: 100 } });
    await inLanes(count, LANES, async () => {
      const agent = await host.spawn("it");
      await agent.send("Go on?");
      while ((await agent.info()).turn !== "suspended") await sleep(20);
    });
    const peakMb = (process.resourceUsage().maxRSS * 1024) / 1e6;
    const [asked, agents] = [(await host.approvals()).length, await host.list({ limit: count })];
    await host.close();
    if (asked !== count) throw new Error(`Only ${asked} turns wait.`);
    if (agents.filter((agent) => agent.process === "alive").length > LANES) throw new Error("They have workers.");
    return { peakMb };
  },

  async fill() {
    const host = await open({ maxRunning: 500 });
    await inLanes(count, 500, async () => oneTurn(await host.spawn("it")));
    await host.close();
    return {};
  },

  async veteran() {
    const host = await open({});
    const agent = await veteranOf(host);
    await inLanes(count, LANES, () => oneTurn(agent));
    await host.close();
    return {};
  },

  async open() {
    const started = performance.now();
    const host = await open({});
    const [newest] = await host.list({ limit: 1 });
    const ms = performance.now() - started;
    if (newest?.turn !== "succeeded") throw new Error("The store is not the one that was filled.");
    await host.close();
    return { ms };
  },

  async send() {
    const host = await open({});
    const agent = await veteranOf(host);
    const times = [];
    for (let sent = 0; sent < count; sent++) {
      const started = performance.now();
      const turn = await agent.send("Review the diff");
      times.push((performance.now() - started) * 1000);
      await turn.result;
    }
    await host.close();
    return { microseconds: times.sort((a, b) => a - b)[count >> 1] };
  },
};

console.log(JSON.stringify(await WORKS[work]?.()));
