// agent.ready has the seq 1, and the three events of the first turn 2 to 4.
import { rule } from "./harness.js";

const KIT = "kit replay transport=inbox";
const LOG = "log replay transport=inbox";
const TURN = "connect; turn a";
const AFTER_ATTACH = "replay:resends replay:attach-channel";

rule("replay:numbered", KIT, {
  violated: {
    "it counts from 0": [
      "spawn; !ready @seq=0; heartbeat @seq=1",
      "Expected the seq 1 in the envelope.",
      "ready:first",
    ],
    "a number is skipped": ["+heartbeat; !heartbeat @seq=4", "Expected the seq 3 in the envelope."],
    "two messages share a number": ["+heartbeat; !heartbeat @seq=2", "Expected the seq 3"],
    "an event has none": ["+heartbeat; !heartbeat @seq=-", "Expected the seq 3"],
    "an event has none after an attach": [
      "connect; +heartbeat; attach 2; !heartbeat @seq=-",
      "Expected the seq 3",
      AFTER_ATTACH,
    ],
  },
  holds: {
    "each event has the next number": "turn a",
    "an event comes again as it was": "turn a; again 3; again 4",
  },
  unknown: {
    "only agent.ready came": "",
    "events were dropped before an attach": `${LOG}; connect; attach 1; heartbeat @seq=9`,
  },
});

rule("replay:states-size", KIT, {
  violated: {
    "replay_bytes is missing": [
      "spawn; !ready replay_bytes=-",
      "Expected replay_bytes in the payload.",
      "replay:numbered",
    ],
  },
  holds: { "it is a count": "" },
  unknown: { "it is no count": "spawn; ready replay_bytes=lots => envelope:payload" },
});

const UNSEEN = "replay:numbered replay:same-message replay:attach-channel";
/** Ready with this much room, and the three events of a turn of 100 bytes each. */
const withRoom = (bytes) =>
  `spawn; ready replay_bytes=${bytes}; connect; run a #bytes=100; result a #bytes=100; idle a #bytes=100`;

rule("replay:resends", KIT, {
  violated: {
    "nothing comes again": [
      `${TURN}; !attach 2; silence 5000`,
      "Expected the events from seq 3 to 4 on this connection",
    ],
    "the last event is missing": [`${TURN}; !attach 2; again 3; silence 5000`, "from seq 3 to 4"],
    "they come on standard output": [`${TURN}; !attach 3; again 4 #connection=-; silence 5000`, "from seq 4 to 4"],
    "it just had room for them": [
      `${withRoom(65_836)}; again 4 #bytes=100; !attach 2; silence 5000`,
      "from seq 3 to 4",
    ],
    "the event that the host has comes too": [
      `${TURN}; +attach 2; !again 2`,
      "Expected the seq 3 on this connection, but 2 came.",
    ],
    "one is skipped": [`${TURN}; +attach 1; again 2; !again 4`, "the seq 3 on this connection, but 4 came"],
    "one that the host never saw is skipped": [
      `${TURN}; +attach 4; !heartbeat @seq=6`,
      "the seq 5 on this connection, but 6 came",
      UNSEEN,
    ],
  },
  holds: {
    "the events above `after` come in order": `${TURN}; attach 2; resend 2; silence 5000`,
    "a recording doesn't show the connection": `${LOG}; ${TURN}; attach 2; resend 2`,
    "the next event is the first above `after`": `${TURN}; attach 4; heartbeat`,
  },
  unknown: {
    "nobody attaches": TURN,
    "there is nothing to send": `${TURN}; attach 4; silence 5000`,
    "the acknowledged events are left out": `${TURN}; ack 3; ack 2; attach 1; again 4; silence 5000`,
    "it may have run out of room": `${withRoom(65_835)}; attach 1; again 4; silence 5000`,
    "a recording's host may have come late": `${LOG}; ${TURN}; attach 2; silence 5000`,
    "the event came on standard output": `${TURN}; attach 4; heartbeat #connection=-`,
    "the attach has the wrong shape": `${TURN}; attach soon; silence 5000`,
    "nothing is judged after a gap": `${LOG}; connect; start a; attach 1; heartbeat @seq=3; result z; silence 5000`,
  },
});

rule("replay:same-message", KIT, {
  violated: {
    "a message is numbered anew": [
      `${TURN}; +attach 3; !again 4 @seq=5`,
      "Expected the seq that this message had before.",
      "replay:resends",
    ],
    "a message is numbered from the start": [
      `${TURN}; +attach 2; !again 3 @seq=7`,
      "the seq that this message had before",
      "replay:resends",
    ],
    "it has a new message_id": [
      `${TURN}; +attach 2; !again 3 @message_id=new`,
      "Expected the message that had the seq 3 before.",
      "replay:resends",
    ],
    "it has another payload": [
      `${TURN}; +attach 2; !again 3 status=failed`,
      "that had the seq 3 before",
      "replay:resends",
    ],
    "a redacted copy has another digest": [
      "connect; heartbeat #digest=1; +attach 1; !again 2 #digest=2",
      "that had the seq 2 before",
      "replay:resends",
    ],
  },
  holds: {
    "the newest event comes again as it was": `${TURN}; attach 3; again 4`,
    "a turn comes again, and has no effect": `${TURN}; attach 0; resend 0; turn b`,
  },
  unknown: { "only new events come": `${TURN}; attach 4; heartbeat`, "nobody attached": `${TURN}; again 4` },
});

const ON_STDOUT = "Expected no new event on standard output after the attach.";

rule("replay:attach-channel", KIT, {
  violated: {
    "the next turn is acknowledged on standard output": [
      "connect; +attach 1; start a; !started a #connection=-",
      ON_STDOUT,
      "replay:resends",
    ],
    "events go back to standard output": [
      "connect; +attach 1; run a; attach 2; !heartbeat #connection=-",
      ON_STDOUT,
      "replay:resends",
    ],
    "a newer connection gets them unasked": [
      "connect; attach 1; +connect; !heartbeat #connection=2",
      "on a connection that has brought no attach",
      "replay:resends",
    ],
    "a ping after the attach gets no answer": [
      "connect; !attach 1; +ping; silence 5000",
      "Expected a new event on the connection that brought this attach",
      "replay:resends",
    ],
    "only old events answer that ping": [
      `${TURN}; !attach 3; +ping; again 4; silence 5000`,
      "a new event on the connection",
      "replay:resends",
    ],
    "an attach on stdio gets no error": [
      "kit replay; !attach 0; silence 5000",
      "an error for this attach, which has no connection",
      "frame:survives-garbage",
    ],
  },
  holds: {
    "a ping is answered on the connection": "connect; attach 1; pong",
    "a turn is acknowledged on the connection": "connect; attach 1; turn a",
    "an older event was still on its way": "connect; attach 1; heartbeat #connection=-; again 2; run a",
    "a recording doesn't show the connection": `${LOG}; connect; attach 1; turn a`,
    "an attach on stdio gets an error": "kit replay; attach 0; error",
    "the transport is not on record": "bare replay; ready; attach 1; run a",
  },
  unknown: {
    "nobody attaches": TURN,
    "the start was sent before the attach": "connect; start a; attach 1; started a #connection=-",
    "the start may have been read before the attach":
      "connect; start a; connect; attach 1; start a; started a #connection=-",
    "the turn is a launch task": "connect; attach 1; task #connection=-",
    "the first command after it is no ping": "connect; attach 1; ack 1; heartbeat; pong",
    "the first line after it is no message": "connect; attach 1; junk; error",
    "events wait when its connection is replaced": "connect; attach 1; connect; start a; silence 5000",
    "events wait when its connection closes": "connect; attach 1; ack 1; ping; disconnect; silence 5000",
  },
});

rule("replay:ack-silent", KIT, {
  violated: {
    "it answers with an error": ["wait 3000; turn a; +ack 2; wait 4999; !error", "Expected no answer to agent.ack."],
    "the ack is the first command": ["+ack 1; !error", "no answer to agent.ack"],
    "it goes deaf": ["+ack 1; !ping; silence 5000", "agent.heartbeat", "ping:answered"],
  },
  holds: { "it goes on": "ack 1; pong", "an error comes after it has gone on": "ack 1; pong; error" },
  unknown: {
    "an error comes with no ack": "error",
    "the error comes much later": "ack 1; wait 5000; error",
    "the error may be a running turn's": "run a; ack 1; error",
    "the error may be of a start on its way": "run a; ack 1; start b; error",
    "the error may be for a cancel of the wrong shape": "cancel reason=7; ack 1; error",
    "earlier garbage may have earned two errors": "junk; error; ack 1; error",
    "the ack has the wrong shape": "ack soon; pong",
    "it is stopping": "shutdown; ack 1; error",
  },
});

rule("replay:keeps-unacked", KIT, {
  violated: {
    "it has dropped later events too": [
      `${TURN}; ack 2; pong; +attach 2; !again 4`,
      "the seq 3 on this connection",
      "replay:resends",
    ],
  },
  holds: { "the event after the acknowledged one comes": `${TURN}; ack 2; attach 2; resend 2` },
  unknown: {
    "nothing was acknowledged": `${TURN}; attach 0; resend 0`,
    "the attach asks for later events": `${TURN}; ack 2; attach 3; resend 3`,
    "nobody attaches": `${TURN}; ack 2; heartbeat`,
    "the event is not on the connection": `${TURN}; ack 4; attach 4; heartbeat #connection=-`,
  },
});

// The kit's clock may run a hundred times slower than the worker's, and the grace is 10 s.
const LEFT = "connect; wait 1000; disconnect; +disconnect events";
const GONE = "connect; wait 1000; vanish";

rule("replay:outlives-host", `${KIT} orphan_ms=110000`, {
  violated: {
    "it exits at once": [
      `${LEFT}; wait 999; !quit`,
      "Expected the worker to wait for a new host, but it exited with code 0.",
      "exit:host-gone",
    ],
    "it says that it exits": [`${LEFT}; !exited inbox-closed`, "but it sent agent.exited.", "exit:host-gone"],
    "it stops listening": [`${LEFT}; !connect ENOENT`, "to go on listening for a new host", "exit:host-gone"],
    "it cancels its turn": [`+run a; ${LEFT}; !result a canceled`, "Expected the turn to go on: nobody canceled it."],
  },
  holds: {
    "a new host gets new events": `${GONE}; connect; attach 1; heartbeat`,
    "its turn ends meanwhile": `run a; ${GONE}; connect; attach 2; result a`,
    "the new host cancels its turn": `run a; ${GONE}; connect; attach 2; cancel; result a canceled`,
  },
  unknown: {
    "its orphan_ms may have passed": `${GONE}; wait 1000; quit`,
    "its launch has no orphan_ms": `${KIT}; ${GONE}; quit`,
    "a recording doesn't show when the host left": `${LOG} orphan_ms=110000; ${GONE}; quit`,
    "it was shut down": "connect; shutdown; vanish; quit",
    "the host still reads": "connect; disconnect; exited inbox-closed; quit",
    "only old events come": `heartbeat; ${GONE}; connect; attach 1; again 2`,
    "the host never left": "connect; attach 1; heartbeat",
    "the attach was the old host's": "connect; attach 1; disconnect; heartbeat",
    "nobody has attached since": `${GONE}; heartbeat`,
  },
});

const ORPHAN = "Expected the worker to exit, after its orphan_ms of 0.5 s, within 10.5 s.";
const OF_STOPPING = "shutdown:exits shutdown:settles-turn cancel:ends-turn";

rule("replay:orphan-exits", `${KIT} orphan_ms=500`, {
  violated: {
    "it stays": ["connect; disconnect; !disconnect events; silence 10500", ORPHAN, OF_STOPPING],
    "it stays in its turn": ["connect; +run a; disconnect; !disconnect events; silence 10500", ORPHAN, OF_STOPPING],
    "a host finds it still there": [
      "connect; disconnect; !disconnect events; wait 10500; connect",
      ORPHAN,
      OF_STOPPING,
    ],
  },
  holds: { "it exits": "connect; vanish; wait 500; quit" },
  unknown: {
    "it still has time": "connect; vanish; silence 10499",
    "a host connects in time": "connect; vanish; connect; silence 10500",
    "a connection that fails shows that it has gone": "connect; vanish; wait 10500; connect ENOENT",
    "only its connection has closed": "connect; disconnect; silence 10500; exited inbox-closed; quit",
    "only its standard output has closed": "connect; disconnect events; silence 10500",
    "its launch has no orphan_ms": `${KIT}; connect; vanish; silence 20000; quit`,
    "it was shut down": "connect; shutdown; vanish; quit",
    "it is on stdio": "kit replay orphan_ms=500; vanish; quit",
  },
});
