"""Lets `turnwire check host` drive host.py. It only translates, so that the verdict is about the host."""

from __future__ import annotations

import asyncio
import json
import sys
from dataclasses import asdict
from typing import Any

from host import Host, RefusedError, Timeouts, Turn


def write(message: dict[str, Any]) -> None:
    print(json.dumps(message), flush=True)


def describe(turn: Turn | None) -> dict[str, str]:
    if turn is None:
        return {"status": "unknown"}
    return {"status": turn.status} if turn.output is None else {"status": turn.status, "output": turn.output}


async def answer(host: Host, request: dict[str, Any]) -> dict[str, Any]:
    op = request["op"]
    if op == "open":
        host.limits = Timeouts(**request["timeouts"])
    elif op == "spawn":
        agent, turn = host.spawn(request["command"], request["prompt"], request["max_turns"], request.get("session"))
        return {"agent": agent.id, "turn": turn.id}
    elif op == "send":
        return {"turn": host.agents[request["agent"]].send(request["prompt"], request["new_run"]).id}
    elif op == "status":
        agent = host.agents[request["agent"]]
        return {"alive": agent.alive, "turns": [describe(agent.turns.get(turn_id)) for turn_id in request["turns"]]}
    elif op == "cancel":
        agent = host.agents[request["agent"]]
        agent.cancel(agent.turns[request["turn"]])
    elif op == "stop":
        await host.agents[request["agent"]].stop()
    elif op == "stop_session":
        await host.stop_session(request["session"])
    elif op == "close":
        await host.close()
    else:
        return {"error": f"unknown op: {op}"}
    return {}


async def main() -> None:
    timeouts = asdict(Timeouts())
    write(
        {
            "format": "turnwire-driver",
            "version": 1,
            "features": ["sessions", "deadline"],
            "timeouts": timeouts,
            "adjustable": list(timeouts),
        }
    )
    host = Host()
    try:
        # In a thread, so that the host's timers and pipes go on between requests.
        while line := await asyncio.to_thread(sys.stdin.buffer.readline):
            request = json.loads(line)
            try:
                write({"id": request["id"], **await answer(host, request)})
            except RefusedError as refusal:
                write({"id": request["id"], "refused": str(refusal)})
    finally:
        await host.close()


if __name__ == "__main__":
    asyncio.run(main())
