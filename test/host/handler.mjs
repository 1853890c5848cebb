// One handler for every launcher.

/** @param {import("@turnwire/runtime").Turn} turn */
export default async function handle(turn) {
  const [word = "", rest = ""] = turn.prompt.split(/ (.*)/s);
  if (word === "hold" || word === "ignore") {
    await turn.say("so far");
    await new Promise((resolve) => word === "hold" && turn.signal.addEventListener("abort", resolve));
  } else if (word === "note-cause") {
    turn.signal.addEventListener("abort", () => turn.state.set(turn.signal.reason.cause));
    await turn.say("so far");
    await new Promise((resolve) => turn.signal.addEventListener("abort", resolve));
  } else if (word === "state") {
    await turn.say(String(turn.state.get()));
  } else if (word === "steer") {
    await turn.say(`${await turn.steering.next()}+${await turn.steering.next()}`);
  } else if (word === "count") {
    turn.state.set(Number(turn.state.get() ?? 0) + 1);
    await turn.say(String(turn.state.get()));
  } else if (word === "flood") {
    for (let said = 0; said < Number(rest); said++) await turn.say("0123456789");
  } else if (word === "fail") {
    await turn.say("so far");
    throw new Error(rest);
  } else {
    turn.addUsage({ inputTokens: 3, outputTokens: 4 });
    await turn.say(word === "config" ? JSON.stringify(turn.config) : turn.prompt);
  }
}
