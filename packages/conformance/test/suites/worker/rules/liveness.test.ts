import { rule } from "./harness.js";

rule("ready:first", "log", {
  violated: {
    "it is ready twice": ["spawn; +ready; !ready", "Expected agent.ready only once."],
    "another event comes first": [
      "spawn; !heartbeat; ready",
      "Expected agent.ready first, but agent.heartbeat came before it.",
    ],
    "it doesn't listen": ["spawn; +ready; !connect ENOENT", "to listen on its inbox once it was ready"],
    "it dies after its usage text": [
      "+spawn; +raw worker Usage; raw worker more; !quit 2",
      "Expected agent.ready, but the worker exited with code 2.",
    ],
    "it dies of a signal in a check": ["kit state_dir=d; +spawn; !quit SIGSEGV", "the worker died of SIGSEGV."],
    "it is silent for the grace": [
      "!spawn; silence 10000",
      "Expected agent.ready within 10 s. --timeout raises the limit.",
    ],
    "the kit gives up on it": [
      "kit; !spawn; +raw worker Hello; wait 10000; +signal SIGKILL; quit SIGKILL",
      "within 10 s",
    ],
  },
  holds: {
    "it is ready, and listens": "connect; silence 10000",
    "a connection fails before it is ready": "spawn; connect ENOENT; ready",
    "a connection fails while it stops": "shutdown; connect ENOENT",
  },
  unknown: {
    "the grace has not run out": "spawn; silence 9999",
    "the grace is counted from a late spawn": "bare; wait 6000; spawn; silence 6000",
    "it is killed at once": "spawn; quit SIGKILL",
    "it refuses the kit's launch without a state_dir": "kit; spawn; quit 2",
    "the recording begins with a command": "bare; ping; silence 10000",
    "the recording begins with a connection": "bare; connect; silence 10000",
  },
});

rule("ping:answered", "log", {
  violated: {
    "an idle worker doesn't answer": ["!ping; silence 5000", "Expected agent.heartbeat in answer to this ping"],
    "it doesn't answer during a turn": ["+run a; !ping; silence 5000", "agent.heartbeat"],
    "the host has asked again": ["!ping; wait 5000; pong", "within 5 s"],
    "the kit has moved on": ["kit; !ping; wait 5000; start a; heartbeat", "within 5 s"],
    "the host has begun to stop it": ["!ping; wait 5000; shutdown; heartbeat", "within 5 s"],
    "the ping shared its read": ["!ping #joined=true; silence 5000", "agent.heartbeat", "frame:split-input"],
    "it was ready for long enough": ["spawn; !ping; wait 3000; ready; silence 5000", "within 5 s"],
    "garbage before it was got past": ["junk; error; pong; !ping; silence 5000", "within 5 s"],
    "garbage only follows it": ["!ping; junk; error; silence 5000", "within 5 s"],
  },
  holds: {
    "it answers": "pong",
    "it answers late, and the host has waited": "ping; wait 6000; start a; heartbeat",
    "one heartbeat answers two pings": "ping; ping; heartbeat; silence 5000",
    "its period is as long as the timeout": "log heartbeat_ms=5000; pong",
    "a later command shows that the ping was read": "log heartbeat_ms=50; ping; run a; heartbeat",
    "its heartbeats share an id": "heartbeat @message_id=h; ping; heartbeat @message_id=h",
  },
  unknown: {
    "the heartbeat may be a periodic one": "log heartbeat_ms=4999; pong",
    "nobody pings": "run a; heartbeat",
    "the ping's payload has the wrong shape": "ping @payload=7; silence 5000",
    "it has not been ready for long": "spawn; ping; wait 3000; ready; silence 4999",
    "the host stopped waiting early": "ping; wait 4999; shutdown; silence 5000",
    "the ping follows a shutdown": "shutdown; ping; silence 5000",
    "the ping was lost with its connection": "connect; ping; connect; silence 5000",
    "nobody reads its events": "kit transport=inbox; connect; disconnect events; ping; silence 5000",
  },
});

const HUNG = "ping:answered turn:answered";

rule("heartbeat:periodic", "log heartbeat_ms=2000", {
  violated: {
    "three periods pass before its next message": [
      "!heartbeat; wait 6000; +heartbeat",
      "Expected a heartbeat every 2 s, but the worker was silent for 6 s.",
      HUNG,
    ],
    "the period is the default": [
      "log; !heartbeat; +silence 30000",
      "every 10 s, but the worker was silent for 30 s",
      HUNG,
    ],
    "a short period has had the timeout": [
      "log heartbeat_ms=50; !heartbeat; +silence 5000",
      "every 0.05 s, but the worker was silent for 5 s",
      HUNG,
    ],
    "the kit moves on": ["kit heartbeat_ms=2000; !heartbeat; wait 6000; +ping; heartbeat", "silent for 6 s", HUNG],
    "the host gives up with a signal": ["!heartbeat; wait 6000; +signal SIGKILL; quit SIGKILL", "silent for 6 s", HUNG],
  },
  holds: { "two heartbeats come unasked": "wait 5999; heartbeat; wait 5999; heartbeat" },
  unknown: {
    "one heartbeat comes unasked": "heartbeat; pong",
    "each heartbeat answers one of several pings": "ping; ping; ping; heartbeat; heartbeat; heartbeat",
    "a live worker pauses for less than a second": "kit heartbeat_ms=50; wait 999; heartbeat",
    "the launch is not on record": "bare; ready; silence 30000",
    "it is not yet ready": "spawn; worker agent.dance; silence 6000",
    "it is stopping": "shutdown; wait 6000; exit",
    "the host died, and the next one says so later": "wait 6000; vanish",
    "a new host has only just attached":
      "log replay transport=inbox heartbeat_ms=2000; connect; wait 6000; vanish; connect; attach 1; heartbeat",
  },
});

// A busy machine slows the kit's clock, so a loop that spins for 4 s of real time may show as a short silence.
rule("heartbeat:periodic", "kit heartbeat_ms=50", {
  violated: {
    "a turn sleeps for 4 s with one heartbeat, while the clock hardly moves": [
      "+start a sleep:4000; started a; wait 400; heartbeat; !result a",
      "a turn that sleeps for 4 s had 1.",
      "ping:answered turn:answered",
    ],
  },
  holds: { "the same turn has several": `run a sleep:4000; ${"heartbeat; ".repeat(4)} result a` },
});
