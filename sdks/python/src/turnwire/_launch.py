"""Reads the settings that the host launched this worker with."""

import os
from typing import Any, Literal

from ._errors import StartError
from ._json import Count, Id, Limit, Record, from_json, loads


class Launch(Record):
    agent_id: Id = f"agent-{os.urandom(4).hex()}"
    transport: Literal["stdio", "inbox"] = "stdio"
    state_dir: str = ""
    workspace: str = ""
    max_turns: Count = 0
    lifetime_turns: Count = 0
    current_run_turns: Count = 0
    heartbeat_ms: Limit = 10_000
    max_output_bytes: Limit = 500_000
    max_output_lines: Limit = 5_000
    config: Any = None
    inbox: str = ""
    orphan_ms: Count = 5_000


def take_launch() -> Launch:
    """Also removes the variable, since a child that inherited it would take itself for this agent."""
    try:
        launch = from_json(Launch, loads(os.environ.pop("TURNWIRE_LAUNCH", "") or "{}"), "launch")
    except (ValueError, RecursionError) as error:
        raise StartError(f"TURNWIRE_LAUNCH must be a JSON object of launch settings: {error}.") from None
    if launch.transport == "inbox" and not launch.inbox:
        raise StartError("TURNWIRE_LAUNCH has the transport inbox, so it needs a socket's path as inbox.")
    return launch
