"""Lets the conformance kit drive host.py: turnwire check host -- python3 driver.py"""

from __future__ import annotations

import asyncio
import dataclasses
import json
import sys
from typing import Any

from host import Host, RefusedError, Timeouts


async def carry_out(host: Host, request: dict[str, Any]) -> dict[str, Any]:
    op = request["op"]
    if op == "open":
        host.timeouts = Timeouts(**request["timeouts"])
    elif op == "spawn":
        agent = host.spawn(request["command"], request.get("session"), request["max_turns"])
        return {"agent": agent.id, "turn": agent.send(request["prompt"]).id}
    elif op == "send":
        return {"turn": host.agents[request["agent"]].send(request["prompt"], request["new_run"]).id}
    elif op == "cancel":
        host.agents[request["agent"]].cancel(request["turn"])
    elif op == "stop":
        await host.agents[request["agent"]].stop("targeted")
    elif op == "stop_session":
        await host.stop_session(request["session"])
    elif op == "status":
        agent = host.agents[request["agent"]]
        turns = [agent.turns[turn_id] for turn_id in request["turns"]]
        return {"alive": agent.alive, "turns": [{"status": turn.status, "output": turn.output} for turn in turns]}
    elif op == "close":
        await host.close()
    else:
        return {"error": f"Unknown op {op}."}
    return {}


async def main() -> None:
    host = Host()
    timeouts = dataclasses.asdict(host.timeouts)
    greeting = {"features": ["sessions"], "timeouts": timeouts, "adjustable": list(timeouts)}
    print(json.dumps({"format": "turnwire-driver", "version": 1, **greeting}), flush=True)
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        request = json.loads(line)
        try:
            answer = await carry_out(host, request)
        except RefusedError as refusal:
            answer = {"refused": str(refusal)}
        print(json.dumps({"id": request["id"], **answer}), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
