"""The SDK's exceptions, and what a result says about an exception."""

import traceback
from typing import Any

from ._output import first_bytes

MAX_ERROR_BYTES = 16 * 1024
# A host acts on these codes, so a handler that passes on the error of one of its tasks must not report them.
_HOST_CODES = frozenset({"worker_lost", "start_failed", "max_turns", "turn_rejected", "policy_violation"})


class TurnError(Exception):
    """Raise this to fail a turn with a message and a code of your own, and without a traceback."""

    def __init__(self, message: str, *, code: str = "turn_failed") -> None:
        super().__init__(message)
        self.code = code


class RefusedError(TurnError):
    """A request or a tool call was refused, and changed nothing. The message is written for a model to read."""


class StartError(Exception):
    """The worker can't use its launch settings or its files."""


def describe(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        text = ""
    if not isinstance(error, TurnError) or not text:
        text = f"{type(error).__name__}: {text}" if text else type(error).__name__
    return first_bytes(text, MAX_ERROR_BYTES)


def failure_of(error: BaseException) -> dict[str, Any]:
    """Returns the fields of the result of a turn whose handler raised this."""
    try:
        code = getattr(error, "code", None)
    except Exception:
        code = None
    if isinstance(error, SystemExit) or not isinstance(code, str) or not code or code in _HOST_CODES:
        code = "turn_failed"
    result = {"status": "failed", "error": {"code": first_bytes(code, 200), "message": describe(error)}}
    if type(error) is not TurnError:
        # The end of a traceback has the place where the exception was raised.
        stack = "".join(traceback.format_exception(error))[-MAX_ERROR_BYTES:]
        result["stack"] = first_bytes(stack, 4 * MAX_ERROR_BYTES)
    return result
