import { rule } from "./harness.js";

const UNASKED = "though nobody had asked it to stop.";

rule("exit:last-word", "kit", {
  violated: {
    "an idle worker exits": ["turn a; !quit", `The worker exited with code 0, ${UNASKED}`],
    "it says that it exits, and nothing after that is judged": [
      "!exited inbox-closed; heartbeat @agent_id=b; quit 1",
      `The worker sent agent.exited, ${UNASKED}`,
    ],
    "a recording shows no shutdown for its reason": ["log; pong; !exited", UNASKED],
    "a signal that the kit didn't send ends it": ["!quit SIGKILL", "died of SIGKILL"],
    "it exits after a signal that only pauses": ["signal SIGSTOP; !quit", UNASKED],
    "it exits after it has answered on a new connection": ["connect; disconnect; connect; pong; !quit", UNASKED],
    "an event follows agent.exited": [
      "shutdown; +exited; !heartbeat",
      "Expected nothing after agent.exited, but agent.heartbeat came.",
    ],
    "the reason is not the shutdown's": ["+shutdown; !exited cancelled", "Expected the reason shutdown."],
    "it exits without agent.exited": [
      "+shutdown; raw worker x; !quit => frame:json-lines",
      "Expected agent.exited before the exit.",
    ],
    "its last line is cut short": [
      "+shutdown; +raw worker x #unterminated=true; !quit",
      "exited before its output was flushed",
    ],
  },
  holds: {
    "it has the reason of its stop": "close",
    "two stops cross": "shutdown; signal SIGTERM; exited cancelled",
    "another signal allows any reason": "signal SIGINT; exited cancelled",
    "a recording may lack the signal": "log; pong; exited cancelled; quit",
    "a recording has no commands": "log; exit",
    "its connection closes after its last answer": "connect; ping; disconnect; heartbeat; exited inbox-closed",
  },
  unknown: {
    "it is killed": "signal SIGKILL; quit SIGKILL",
    "it is interrupted, and exits with 0": "signal SIGINT; quit",
    "a recording ends with SIGTERM": "log; spawn; quit SIGTERM",
    "a recording ends with SIGINT": "log; quit SIGINT",
    "a recording ends with SIGHUP": "log; quit SIGHUP",
    "nobody reads its events": "vanish; quit",
    "it fails to stop cleanly": "shutdown; quit 1 => shutdown:exits",
    "the reason is no known one": "shutdown; exited bored => envelope:payload",
  },
});

const EXIT = "Expected the worker to exit within";
const INBOX = "kit transport=inbox heartbeat_ms=2000; connect";

rule("exit:host-gone", "kit", {
  violated: {
    "it outlives its input": ["!disconnect; silence 10000", `${EXIT} 10 s.`, "shutdown:exits"],
    "a recording shows it outlive its input": ["log; !disconnect; silence 10000", `${EXIT} 10 s.`, "shutdown:exits"],
    "it outlives a closed output by a heartbeat": [
      `${INBOX}; disconnect; !disconnect events; silence 12000`,
      `${EXIT} 12 s.`,
      "shutdown:exits",
    ],
    "it outlives a closed output in a turn": [
      "kit; connect; run a; disconnect; !disconnect events; silence 20000",
      `${EXIT} 20 s.`,
      "shutdown:exits shutdown:settles-turn cancel:ends-turn turn:one-result",
    ],
    "it dies of a closed output": [
      "+disconnect events; !quit SIGPIPE",
      "but the worker died of SIGPIPE.",
      "shutdown:exits",
    ],
    "it has the wrong reason": ["+disconnect; !exited", "Expected the reason inbox-closed.", "exit:last-word"],
    "it dies of a closed connection": [
      `${INBOX}; +disconnect; !quit 1`,
      "The worker exited with code 1 after its inbox connection closed.",
    ],
  },
  holds: {
    "it exits at the end of its input": "disconnect; exited inbox-closed; quit",
    "it exits without a word that nobody would read": `${INBOX}; vanish; quit`,
    "a worker with replay gives up on a new host": "kit replay transport=inbox; connect; vanish; quit",
  },
  unknown: {
    "it is shut down": "close",
    "it is killed meanwhile": "disconnect; exited inbox-closed; signal SIGKILL; quit",
    "a crash follows a shutdown on a connection that has closed": `${INBOX}; shutdown; disconnect; exited; quit 1 => shutdown:exits`,
    "it waits for a new connection": `${INBOX}; disconnect; silence 20000`,
    "it exits when only its connection has closed": `${INBOX}; disconnect; exited inbox-closed; quit`,
    "a worker with replay exits when only its connection has closed":
      "kit replay; connect; disconnect; exited inbox-closed; quit",
    "its input is open, and it has had no cause to write": "disconnect events; silence 10000",
    "the pipes close after the exit": "log; shutdown; exit; vanish",
  },
});

rule("exit:sigterm", "kit", {
  violated: {
    "it ignores the signal": ["!signal SIGTERM; silence 10000", `${EXIT} 10 s.`, "shutdown:exits"],
    "it dies of the signal": ["+signal SIGTERM; !quit SIGTERM", "the worker died of SIGTERM.", "shutdown:exits"],
    "it has the wrong reason": ["+signal SIGTERM; !exited", "Expected the reason cancelled.", "exit:last-word"],
    "it exits without a word": ["+signal SIGTERM; !quit", "Expected agent.exited before the exit.", "exit:last-word"],
    "it leaves a process": ["+signal SIGTERM; exited cancelled; !quit #orphans=1", "but 1 did", "exit:no-orphans"],
  },
  holds: {
    "it stops as for a shutdown": "signal SIGTERM; exited cancelled; quit",
    "a launcher dies of the signal in its place": "signal SIGTERM; exited cancelled; quit SIGTERM",
  },
  unknown: {
    "the signal comes before it is ready": "spawn; signal SIGTERM; ready; quit SIGTERM",
    "a shutdown came first": "shutdown; signal SIGTERM; exit",
  },
});

rule("exit:no-orphans", "kit", {
  violated: {
    "it leaves processes": [
      "+shutdown; exited; !quit #orphans=2",
      "Expected no process to outlive the worker, but 2 did.",
    ],
  },
  holds: { "it leaves none": "shutdown; exited; quit #orphans=0" },
  unknown: {
    "nobody counted": "close",
    "it was interrupted": "signal SIGINT; quit #orphans=2",
    "it crashed on its way out": "shutdown; exited; quit 1 #orphans=2 => shutdown:exits",
  },
});
