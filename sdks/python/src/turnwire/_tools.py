"""Runs tool calls under the turn's policy, and reports them to the host."""

import functools
import inspect
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

from ._coordinator import COORDINATOR_NAMES, coordinator_tools
from ._errors import RefusedError, describe
from ._json import dumps, to_json
from ._output import first_bytes
from ._running import RunningTurn
from ._threads import call

AsyncTool = Callable[..., Coroutine[Any, Any, Any]]

# The events show a call to whoever watches. The tool and the model get the whole of it.
_MAX_SHOWN_BYTES = 64 * 1024


@dataclass
class ToolRun:
    """A tool call that is under way."""

    id: str
    result: Any = None
    """Set this to show the host what the tool returned."""


def refuse_if_denied(turn: RunningTurn, name: str) -> None:
    policy = turn.start.policy
    if name not in policy.denied_tools:
        return
    if name in policy.disabled_tools:
        advice = "is disabled for this agent, so a retry won't help. Do without it, or give that work to a task."
    else:
        advice = "is denied to this agent and to its tasks, so a retry won't help. Do without it."
    raise RefusedError(f"The tool {dumps(name)} {advice}", code="tool_denied")


@asynccontextmanager
async def run_tool(turn: RunningTurn, name: str, args: object, call_id: str | None) -> AsyncIterator[ToolRun]:
    """Waits until the policy allows another call, and reports the call's start and end."""
    async with turn.tool_slots:
        await turn.stay_within_budget()
        with turn.lock:
            run = ToolRun(call_id or turn.worker.events.new_id())
        turn.report("tool.started", {"id": run.id, "name": name, "args": _shown({} if args is None else args)})
        turn.open_tool_calls += 1
        try:
            await turn.keep_pace()
            yield run
        except BaseException as error:
            turn.report("tool.finished", {"id": run.id, "is_error": True, "content": describe(error)})
            raise
        finally:
            turn.open_tool_calls -= 1
        turn.report("tool.finished", {"id": run.id, "is_error": False, "content": _shown(run.result)})


def allowed_tools(turn: RunningTurn, own: Sequence[Callable[..., Any]]) -> list[AsyncTool]:
    policy = turn.start.policy
    for function in own:
        if not callable(function) or not hasattr(function, "__name__"):
            raise TypeError(f"turn.tools takes functions that have a name, but got {function!r}.")
    # Disabling a coordinator tool frees its name for one of the handler's own.
    denied_own = set(policy.denied_tools) - COORDINATOR_NAMES.intersection(policy.disabled_tools)
    functions = [function for function in own if function.__name__ not in denied_own]
    functions += [function for function in coordinator_tools(turn) if function.__name__ not in policy.denied_tools]
    names = [function.__name__ for function in functions]
    for name in names:
        if names.count(name) > 1:
            raise RefusedError(f"Two tools are named {dumps(name)}. Rename one.", code="duplicate_tool")
    return [_as_tool(turn, function) for function in functions]


def _as_tool(turn: RunningTurn, function: Callable[..., Any]) -> AsyncTool:
    signature = inspect.signature(function)

    @functools.wraps(function)
    async def tool(*args: Any, **kwargs: Any) -> Any:
        arguments = signature.bind(*args, **kwargs).arguments
        try:
            async with run_tool(turn, function.__name__, arguments, None) as run:
                run.result = await call(function, *args, **kwargs)
        except RefusedError as refusal:
            # Most frameworks end the whole run at an exception, and a refusal must not end the turn.
            return f"Refused ({refusal.code}): {refusal}"
        return run.result

    return tool


def _shown(value: object) -> Any:
    try:
        return to_json(value, _MAX_SHOWN_BYTES)
    except ValueError:
        pass
    try:
        return first_bytes(value if isinstance(value, str) else dumps(value), _MAX_SHOWN_BYTES)
    except (TypeError, ValueError, RecursionError):
        # The repr of an object such as a framework's context could show keys, so only what is JSON is shown.
        if isinstance(value, dict):
            return {str(key)[:200]: _shown_alone(item) for key, item in list(value.items())[:64]}
        return _shown_alone(value)


def _shown_alone(value: object) -> Any:
    try:
        return to_json(value, _MAX_SHOWN_BYTES // 64)
    except ValueError:
        return f"<{type(value).__name__}>"
