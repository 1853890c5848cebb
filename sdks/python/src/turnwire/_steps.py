"""The steps of one turn.

A resumed turn runs its handler from the start. Each call of a step has a key, made from the step around it, its name,
and how often that name was used there. A call whose key is stored gets the stored outcome, and any other call runs.
What the handler does outside any step happens again, so each entry counts such calls, and a resumed turn skips as many.
"""

import asyncio
import math
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any, Literal, Protocol

from ._errors import TurnError
from ._exact_json import protect, unprotect
from ._json import Record, dumps, from_json, utf8
from ._secrets import escape_masks
from ._step_order import StepOrder
from ._step_text import StepText
from ._step_values import rebuild_error, store_error

FORMAT = "turnwire-python/1"
_MAX_ENTRY_BYTES = 8 * 1024 * 1024
# Text outside any step is kept until the next save. Past this length, a save is made for it.
_MAX_UNSAVED_LENGTH = 1024 * 1024


class StepHost(Protocol):
    """What the steps need of their turn."""

    @property
    def lock(self) -> AbstractContextManager[object]: ...
    async def check(self) -> None: ...
    def save_step(self, fields: dict[str, Any], saved: asyncio.Future[Any] | None) -> None: ...
    def send_text(self, text: str) -> None: ...
    def set_answer(self, text: str) -> None: ...
    def read_state(self) -> Any: ...
    def write_state(self, value: Any) -> None: ...
    def fail(self, error: BaseException) -> None: ...


class Entry(Record):
    """One value in the host's list. Without a key, it only records the counts and the text so far."""

    format: Literal["turnwire-python/1"]
    key: str = ""
    name: str | None = None
    """Only a step has a name."""
    parent: str | None = None
    """The key of the step around this one."""
    alone: bool = False
    """No other step of that parent ran at the same time, so a resumed handler must come to this one in its turn."""
    value: Any = None
    error: dict[str, Any] | None = None
    state: list[Any] | None = None
    """The agent's state as the only item, if the step has set it."""
    steers: dict[str, str] | None = None
    answer: str | None = None
    """The turn's answer, if the step has set it."""
    counts: dict[str, int]
    tokens_left: list[list[int]] | None = None
    """Each change in what `tokens_left` has given since the entry before, after the number of that reading."""
    said: list[list[str]] | None = None
    """Only on a provisional save: the pieces of text that the worker has sent since its last save."""
    is_first: bool = False
    """This is the worker's first save."""


class _Scope:
    """The handler itself, or one run of a step."""

    def __init__(self, owner: "Steps", key: str, parent: "_Scope | None" = None) -> None:
        self.owner = owner
        self.key = key
        self.parent = parent
        self.uses = Counter[str]()
        self.begun = 0
        self.open = 0
        """How many of the steps that were begun directly in this scope have not returned."""
        self.has_set_state = False
        self.answer: str | None = None

    def with_ancestors(self) -> Iterator["_Scope"]:
        """A step that is replayed doesn't run the steps inside it, so it stores what they have set too."""
        scope: _Scope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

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
        # The stored steps of each scope, by its key, with the next one last.
        self._expected: dict[str, list[Entry]] = {}
        self._text = StepText()
        self._tokens_earlier = deque[list[int]]()
        self._tokens_unsaved: list[list[int]] = []
        self._counts = Counter[str]()
        self._skipped = Counter[str]()
        self._first_index = 0
        self._next_index = 0

    @property
    def current_key(self) -> str:
        return self._scope().key

    def restore(self, values: list[Any]) -> list[Entry]:
        """Takes the values that earlier workers have stored. Call it before the handler."""
        try:
            entries = from_json(list[Entry], unprotect(values), "steps")
        except ValueError as error:
            raise TurnError(f"Another SDK has stored this turn's steps: {error}.", code="step_mismatch") from None
        for position, entry in enumerate(entries):
            self._unclaimed[entry.key] = position, entry
        for entry in reversed(entries):
            if entry.name is not None:
                self._expected.setdefault(entry.parent or self._root.key, []).append(entry)
        self._skipped = Counter(entries[-1].counts if entries else {})
        self._tokens_earlier.extend(change for entry in entries for change in entry.tokens_left or ())
        self._first_index = self._next_index = len(entries)
        # A worker sends all provisional text again before its first save, so only the last worker's is needed.
        start = max((at for at, entry in enumerate(entries) if entry.said is None or entry.is_first), default=0)
        pieces = [(key, text) for entry in entries[start:] for key, text in entry.said or ()]
        with self._host.lock:
            self._host.send_text(self._text.restore(pieces, self._unclaimed.__contains__))
        return entries

    async def run(self, name: str, work: Callable[[], Awaitable[Any]], *, at_most_once: bool = False) -> Any:
        """`work` returns JSON. This returns it once it is stored, or returns what an earlier worker has stored."""
        await self._host.check()
        parent = self._scope()
        key = parent.next_key(name)
        is_first = parent.open == 0
        parent.begun += 1
        parent.open += 1
        self.open += 1
        begun = parent.begun

        def place() -> dict[str, Any]:
            within = {} if parent is self._root else {"parent": parent.key}
            return {"name": name, **within, "alone": is_first and begun == parent.begun}

        try:
            was_begun = self._claim(f"{key}-begun") is not None
            if stored := self._claim(key):
                return await self._replay(*stored)
            if self._expected.get(self._root.key) or self._expected.get(parent.key) or self._order.is_busy:
                await self._wait_for_replay(name, must_be_next=not was_begun)
            if at_most_once and not was_begun:
                await self._save(name, {"key": f"{key}-begun", **place(), "alone": False})
            scope = _Scope(self, key, parent)
            try:
                value = await self._attempt(scope, _interrupted(name) if at_most_once and was_begun else work)
            except asyncio.CancelledError:
                # The handler may have given up on this step and go on. A resumed one must then be allowed to as well.
                if not was_begun and not at_most_once:
                    self.save_in_background({"key": f"{key}-begun"})
                raise
            except Exception as error:
                await self._finish(name, scope, {**place(), "error": store_error(error)})
                raise
            await self._finish(name, scope, {**place(), "value": value})
            return value
        finally:
            self.open -= 1
            parent.open -= 1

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
        key = scope.next_key(f"\0usage {dumps(usage)}") if scope is not self._root and scope.begun else None
        if self.is_repeated("usage") or (key is not None and self._claim(key)):
            return False
        add()
        if scope is self._root or key is not None:
            self.save_in_background({} if key is None else {"key": key})
        return True

    def say(self, text: str) -> None:
        """Sends the part of a text that the host doesn't have. Call it with the lock held."""
        if not text or self.is_repeated("say"):
            return
        scope = self._scope()

        def comes_later(key: str) -> bool:
            return key in self._unclaimed and self._unclaimed[key][1].parent is not None

        self._host.send_text(self._text.say("" if scope is self._root else scope.key, text, comes_later))
        if self._text.length > _MAX_UNSAVED_LENGTH and not self._text.is_provisional:
            self.save_in_background({})

    def tokens_left(self, current: int) -> int:
        """Returns what the same reading gave an earlier worker, since the handler may choose its steps by that."""
        if not self.is_stored or self._scope() is not self._root:
            return current
        is_repeated = self.is_repeated("tokens left")
        reading, earlier = self._counts["tokens left"], self._tokens_earlier
        while len(earlier) > 1 and earlier[1][0] <= reading:
            earlier.popleft()
        if is_repeated:
            return earlier[0][1]
        if not self._tokens_unsaved or self._tokens_unsaved[-1][1] != current:
            self._tokens_unsaved.append([reading, current])
        return current

    def note_state_change(self) -> None:
        for scope in self._scope().with_ancestors():
            scope.has_set_state = True

    def note_answer(self, text: str) -> None:
        for scope in self._scope().with_ancestors():
            scope.answer = text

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

    def complete(self) -> None:
        """Call it when the handler has returned."""
        for entry in reversed(self._expected.get(self._root.key, [])):
            if entry.alone and entry.key in self._unclaimed:
                raise _mismatch("returned", entry)
        with self._host.lock:
            self._host.send_text(self._text.flush())

    def _scope(self) -> _Scope:
        scope = _current.get()
        return scope if scope is not None and scope.owner is self else self._root

    def _claim(self, key: str) -> tuple[int, Entry] | None:
        stored = self._unclaimed.get(key)
        self._drop(key)
        expected = self._expected.get(self._scope().key, [])
        while expected and expected[-1].key not in self._unclaimed:
            expected.pop()
        return stored

    def _drop(self, key: str) -> None:
        """Forgets an entry and those of the steps inside it, which no call can reach any more."""
        if self._unclaimed.pop(key, None):
            for inner in self._expected.pop(key, []):
                self._drop(inner.key)

    async def _replay(self, position: int, entry: Entry) -> Any:
        await self.reach(position)
        if entry.state is not None:
            self._host.write_state(entry.state[0])
        if entry.answer is not None:
            self._host.set_answer(entry.answer)
        if entry.error is not None:
            raise rebuild_error(entry.error)
        return entry.value

    async def _wait_for_replay(self, name: str, *, must_be_next: bool) -> None:
        """Holds a new step back until the stored ones have been replayed, and fails the turn if it is out of place."""
        await self._order.reach(math.inf)
        expected = self._expected.get(self._scope().key)
        if must_be_next and expected and expected[-1].alone:
            self._host.fail(_mismatch(f"came to the step {name!r}", expected[-1]))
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
        if scope.answer is not None:
            fields["answer"] = scope.answer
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
            self._text.end_step(fields.get("key", ""))
            self._host.send_text(self._text.flush())
            said = self._text.take_for_save()
            if said is not None:
                fields = {**fields, "said": said, "is_first": self._next_index == self._first_index}
            if self._tokens_unsaved:
                fields, self._tokens_unsaved = {**fields, "tokens_left": self._tokens_unsaved}, []
            # One branch may store a step before another has caught up with the earlier worker, so no count may fall.
            entry = escape_masks(protect({"format": FORMAT, **fields, "counts": self._counts | self._skipped}))
            if len(utf8(dumps(entry))) > _MAX_ENTRY_BYTES:
                message = f"The step {name!r} has more than 8 MiB as JSON, with the state that it set."
                self._host.fail(TurnError(message, code="invalid_step"))
            index, self._next_index = self._next_index, self._next_index + 1
            self._host.save_step(
                {"index": index, "value": entry} | ({} if said is None else {"provisional": True}), saved
            )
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
