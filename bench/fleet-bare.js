// JetStream alone, carrying the lines of a turn: one command out and its events back, each a stored message that its
// sender has confirmed. Nothing is parsed, claimed or run. Usage: node fleet-bare.js node|host URL TRANSCRIPT [LANES MS]
import { readFileSync } from "node:fs";
import { jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect } from "@nats-io/transport-node";

const [role, url = "", transcript = "", lanes, ms] = process.argv.slice(2);
/** @type {string[]} */
const [command = "", ...events] = JSON.parse(readFileSync(transcript, "utf8"));
const nc = await connect({ servers: url, noAsyncTraces: true });
const js = jetstream(nc);
const { streams } = await jetstreamManager(nc);

/**
 * @param {string} stream
 * @param {(lane: string) => void} take
 */
async function read(stream, take) {
  const consumer = await js.consumers.get(stream, { deliver_policy: "new" });
  await consumer.consume({ max_messages: 1000, callback: ({ subject }) => take(subject.slice(stream.length + 1)) });
}

if (role === "node") {
  for (const name of ["out", "back"]) await streams.add({ name, subjects: [`${name}.*`] });
  await read("out", (lane) => {
    for (const event of events) void js.publish(`back.${lane}`, event);
  });
  console.log("ready");
} else {
  const heard = Array(Number(lanes)).fill(0);
  let turns = 0;
  await read("back", (lane) => {
    if (++heard[Number(lane)] % events.length !== 0) return;
    turns++;
    void js.publish(`out.${lane}`, command);
  });
  for (const lane of heard.keys()) void js.publish(`out.${lane}`, command);
  // The first second warms up.
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const [before, started] = [turns, performance.now()];
  await new Promise((resolve) => setTimeout(resolve, Number(ms)));
  console.log(((turns - before) * 1000) / (performance.now() - started));
  process.exit();
}
