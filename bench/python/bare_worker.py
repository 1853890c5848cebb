"""The floor: it writes the same events as the SDK, with no check, no state and no way to cancel a turn."""

import itertools
import json
import sys

ANSWER = "Nothing is wrong with it."
ids = itertools.count()


def send(kind: str, turn_id: str, payload: object) -> None:
    envelope = {"version": 1, "type": kind, "message_id": f"m{next(ids)}", "agent_id": "agent-1", "turn_id": turn_id}
    sys.stdout.write(json.dumps({**envelope, "timestamp": "2026-01-01T00:00:00Z", "payload": payload}) + "\n")
    sys.stdout.flush()


for turns, line in enumerate(sys.stdin, 1):
    turn = {"turn_id": f"t{turns}", "command_id": json.loads(line)["message_id"]}
    counters = {"lifetime_turns": turns, "current_run_turns": 1}
    send("turn.started", turn["turn_id"], {**turn, "step": turns, **counters})
    send("message.delta", turn["turn_id"], {"delta": ANSWER})
    send("turn.result", turn["turn_id"], {**turn, "status": "succeeded", "output": ANSWER, "summary": ANSWER})
    send("agent.idle", turn["turn_id"], {"turn_id": turn["turn_id"], **counters})
