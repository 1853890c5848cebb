"""Write a turnwire worker as one function.

from turnwire import serve

async def handle(turn):
    await turn.say(turn.prompt.upper())

serve(handle)
"""

import os

from ._errors import RefusedError, TurnError
from ._schemas import input_schema
from ._secrets import Secrets
from ._serve import serve, serve_async
from ._state import State
from ._stdio import claim_stdio
from ._sync import SyncTask, SyncTurn
from ._tools import ToolRun
from ._turn import Task, Turn
from ._values import (
    Attachment,
    Checkpoint,
    Decision,
    Delegate,
    Failure,
    Outcome,
    Patch,
    Plan,
    PlanProgress,
    PlanStep,
    Policy,
    Question,
    StepProgress,
    TaskEntry,
    ToolCall,
    ToolModification,
    ToolReview,
    Waited,
)

__all__ = [
    "Attachment",
    "Checkpoint",
    "Decision",
    "Delegate",
    "Failure",
    "Outcome",
    "Patch",
    "Plan",
    "PlanProgress",
    "PlanStep",
    "Policy",
    "Question",
    "RefusedError",
    "Secrets",
    "State",
    "StepProgress",
    "SyncTask",
    "SyncTurn",
    "Task",
    "TaskEntry",
    "ToolCall",
    "ToolModification",
    "ToolReview",
    "ToolRun",
    "Turn",
    "TurnError",
    "Waited",
    "input_schema",
    "serve",
    "serve_async",
]

# A program that a host has launched may print while it sets up, long before it calls `serve`.
if "TURNWIRE_LAUNCH" in os.environ:
    claim_stdio()
