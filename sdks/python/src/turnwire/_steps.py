"""The steps of one turn.

A resumed turn runs its handler from the start. Each call of a step has a key, made from the step around it, its name,
and how often that name was used there. A call whose key is stored gets the stored outcome, and any other call runs.
What the handler does outside any step happens again, so each entry counts such calls, and a resumed turn skips as many.
"""

import asyncio
import math
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any, Literal, Protocol

from ._errors import TurnError
from ._json import Record, dumps, from_json, utf8
from ._secrets import escape_masks
from ._step_order import StepOrder
from ._step_values import rebuild_error, store_error

FORMAT = "turnwire-python/1"
_MAX_ENTRY_BYTES = 8 * 1024 * 1024


class StepHost(Protocol):
    """What the steps need of their turn."""

    @property
    def lock(self) -> AbstractContextManager[object]: ...
    async def check(self) -> None: ...
    def save_step(self, index: int, entry: dict[str, Any], saved: asyncio.Future[Any] | None) -> None: ...
    def read_state(self) -> Any: ...
    def write_state(self, value: Any) -> None: ...
    def fail(self, error: BaseException) -> None: ...


class Entry(Record):
    """One value in the host's list. Without a key, it only records the counts and the text so far."""

    format: Literal["turnwire-python/1"]
    key: str = ""
    name: str | None = None
    """Only a step that is outside any other has its name here."""
    alone: bool = False
    """No other such step ran at the same time, so a resumed handler must come to this one in its turn."""
    value: Any = None
    error: dict[str, Any] | None = None
    state: list[Any] | None = None
    """The agent's state as the only item, if the step has set it."""
    steers: dict[str, str] | None = None
    counts: dict[str, int]
    said: dict[str, str]
    """What the steps that were still running had said since the entry before, by their keys."""


class _Scope:
    """The handler itself, or one run of a step."""

    def __init__(self, owner: "Steps", key: str, parent: "_Scope | None" = None, said_earlier: str = "") -> None:
        self.owner = owner
        self.key = key
        self.parent = parent
        self.uses = Counter[str]()
        self.said_earlier = said_earlier
        self.repeated = 0
        """How much of `said_earlier` this run has repeated."""
        self.has_set_state = False
        self.has_inner_steps = False

    def next_key(self, name: str) -> str:
        self.uses[name] += 1
        return digest([self.key, name, self.uses[name]])


_current: ContextVar[_Scope | None] = ContextVar("turnwire_step", default=None)


def digest(value: object) -> str:
    # Most workers have no steps, and start sooner without this module.
    import hashlib

    return hashlib.sha256(utf8(dumps(value))).hexdigest()[:32]


class Steps:
    def __init__(self, turn_key: str, host: StepHost, *, is_stored: bool) -> None:
        self.is_stored = is_stored
        self.open = 0
        """How many calls of steps have not returned yet."""
        self._host = host
        self._root = _Scope(self, turn_key)
        self._order = StepOrder()
        self._unclaimed: dict[str, tuple[int, Entry]] = {}
        # The stored steps that are outside any other, with the next one last.
        self._expected: list[Entry] = []
        self._said_earlier: dict[str, str] = {}
        self._unsaved: dict[str, list[str]] = {}
        self._counts = Counter[str]()
        self._skipped = Counter[str]()
        self._next_index = 0
        self._open_outermost = 0
        self._begun_outermost = 0

    @property
    def current_key(self) -> str:
        return self._scope().key

    def restore(self, values: list[Any]) -> list[Entry]:
        """Takes the values that earlier workers have stored. Call it before the handler."""
        try:
            entries = from_json(list[Entry], values, "steps")
        except ValueError as error:
            raise TurnError(f"Another SDK has stored this turn's steps: {error}.", code="step_mismatch") from None
        for position, entry in enumerate(entries):
            self._unclaimed[entry.key] = position, entry
            for key, text in entry.said.items():
                self._said_earlier[key] = self._said_earlier.get(key, "") + text
        self._expected = [entry for entry in reversed(entries) if entry.name is not None]
        self._skipped = Counter(entries[-1].counts if entries else {})
        self._next_index = len(entries)
        return entries

    async def run(self, name: str, work: Callable[[], Awaitable[Any]], *, at_most_once: bool = False) -> Any:
        """`work` returns JSON. This returns it once it is stored, or returns what an earlier worker has stored."""
        await self._host.check()
        parent = self._scope()
        key = parent.next_key(name)
        parent.has_inner_steps = True
        is_outermost = parent is self._root
        is_first = self._open_outermost == 0
        self._begun_outermost += is_outermost
        self._open_outermost += is_outermost
        self.open += 1
        begun = self._begun_outermost

        def place() -> dict[str, Any]:
            return {"name": name, "alone": is_first and begun == self._begun_outermost} if is_outermost else {}

        try:
            was_begun = self._claim(f"{key}-begun") is not None
            if stored := self._claim(key):
                return await self._replay(*stored)
            if self._expected or self._order.is_busy:
                await self._wait_for_replay(name, must_be_next=is_outermost and not was_begun)
            if at_most_once and not was_begun:
                await self._save(name, {"key": f"{key}-begun", **place(), "alone": False})
            scope = _Scope(self, key, parent, said_earlier=self._said_earlier.pop(key, ""))
            try:
                value = await self._attempt(scope, _interrupted(name) if at_most_once and was_begun else work)
            except asyncio.CancelledError:
                # The handler may have given up on this step and go on. A resumed one must then be allowed to as well.
                if is_outermost and not was_begun and not at_most_once:
                    self.save_in_background({"key": f"{key}-begun"})
                raise
            except Exception as error:
                await self._finish(name, scope, {**place(), "error": store_error(error)})
                raise
            await self._finish(name, scope, {**place(), "value": value})
            return value
        finally:
            self.open -= 1
            self._open_outermost -= is_outermost

    def is_repeated(self, call: str) -> bool:
        """Counts a call, and returns whether an earlier worker has made it. Only calls outside any step are counted."""
        if not self.is_stored or self._scope() is not self._root:
            return False
        self._counts[call] += 1
        return self._counts[call] <= self._skipped[call]

    def report_usage(self, usage: dict[str, int], add: Callable[[], None]) -> bool:
        """Calls `add` and stores the turn's usage. Returns False instead if an earlier worker has made this report."""
        scope = self._scope()
        # A step that runs again spends its tokens again. But the same figures after an inner step are those of a call
        # that the inner step has stored.
        key = scope.next_key(f"\0usage {dumps(usage)}") if scope is not self._root and scope.has_inner_steps else None
        if self.is_repeated("usage") or (key is not None and self._claim(key)):
            return False
        add()
        if scope is self._root or key is not None:
            self.save_in_background({} if key is None else {"key": key})
        return True

    def unsaid(self, text: str) -> str:
        """Returns the part of a text that the host didn't have when the last entry was stored."""
        if not self.is_stored:
            return text
        scope = self._scope()
        if scope is self._root:
            return "" if self.is_repeated("say") else text
        known = scope.said_earlier[scope.repeated : scope.repeated + len(text)]
        if text.startswith(known):
            scope.repeated += len(known)
            text = text[len(known) :]
        else:
            scope.said_earlier = ""
        self._unsaved.setdefault(scope.key, []).append(text)
        return text

    def note_state_change(self) -> None:
        scope: _Scope | None = self._scope()
        while scope is not None:
            scope.has_set_state, scope = True, scope.parent

    def claim_steers(self) -> tuple[str, int, list[str] | None]:
        """Returns the key of a call that takes steers, and the position and the texts if an earlier one took any."""
        key = self._scope().next_key("\0steers")
        position, entry = self._claim(key) or (0, None)
        return key, position, None if entry is None else list((entry.steers or {}).values())

    async def reach(self, position: int) -> None:
        await self._order.reach(position)
        await self._host.check()

    def save_in_background(self, fields: dict[str, Any]) -> None:
        if self.is_stored:
            self._send("", fields, None)

    def require_all_claimed(self) -> None:
        """Call it when the handler has returned."""
        for entry in reversed(self._expected):
            if entry.alone and entry.key in self._unclaimed:
                raise _mismatch("returned", entry)

    def _scope(self) -> _Scope:
        scope = _current.get()
        return scope if scope is not None and scope.owner is self else self._root

    def _claim(self, key: str) -> tuple[int, Entry] | None:
        stored = self._unclaimed.pop(key, None)
        while self._expected and self._expected[-1].key not in self._unclaimed:
            self._expected.pop()
        return stored

    async def _replay(self, position: int, entry: Entry) -> Any:
        await self.reach(position)
        if entry.state is not None:
            self._host.write_state(entry.state[0])
        if entry.error is not None:
            raise rebuild_error(entry.error)
        return entry.value

    async def _wait_for_replay(self, name: str, *, must_be_next: bool) -> None:
        """Holds a new step back until the stored ones have been replayed, and fails the turn if it is out of place."""
        await self._order.reach(math.inf)
        if must_be_next and self._expected and self._expected[-1].alone:
            self._host.fail(_mismatch(f"came to the step {name!r}", self._expected[-1]))
        await self._host.check()

    async def _attempt(self, scope: _Scope, work: Callable[[], Awaitable[Any]]) -> Any:
        token = _current.set(scope)
        try:
            return await work()
        finally:
            _current.reset(token)

    async def _finish(self, name: str, scope: _Scope, fields: dict[str, Any]) -> None:
        # A step that ends after a cancel may have been cut short by it, so it is not stored.
        await self._host.check()
        self._unsaved.pop(scope.key, None)
        if scope.has_set_state and self.is_stored:
            fields["state"] = [self._host.read_state()]
        await self._save(name, {"key": scope.key, **fields})

    async def _save(self, name: str, fields: dict[str, Any]) -> None:
        if not self.is_stored:
            return
        saved = asyncio.get_running_loop().create_future()
        index = self._send(name, fields, saved)
        await saved
        await self.reach(index)

    def _send(self, name: str, fields: dict[str, Any], saved: asyncio.Future[Any] | None) -> int:
        with self._host.lock:
            said = {key: "".join(pieces) for key, pieces in self._unsaved.items()}
            self._unsaved.clear()
            # One branch may store a step before another has caught up with the earlier worker, so no count may fall.
            entry = escape_masks({"format": FORMAT, **fields, "counts": self._counts | self._skipped, "said": said})
            if len(utf8(dumps(entry))) > _MAX_ENTRY_BYTES:
                message = f"The step {name!r} has more than 8 MiB as JSON, with the state that it set."
                self._host.fail(TurnError(message, code="invalid_step"))
            index, self._next_index = self._next_index, self._next_index + 1
            self._host.save_step(index, entry, saved)
            return index


def _interrupted(name: str) -> Callable[[], Awaitable[Any]]:
    async def refuse() -> None:
        message = f"The step {name!r} was cut off, and may run at most once. Whether it had its effect is unknown."
        raise TurnError(message, code="step_interrupted")

    return refuse


def _mismatch(what: str, entry: Entry) -> TurnError:
    return TurnError(
        f"The resumed handler {what} where the step {entry.name!r} is stored. Its code has changed, or it depends on"
        " something outside any step, such as the time.",
        code="step_mismatch",
    )
