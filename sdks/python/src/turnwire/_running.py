"""Runs the handler for one prompt. Once the turn is canceled or has ended, nothing that it does reaches the host.

The session calls the plain methods with the lock held. The handler calls the others, which take the lock themselves,
and which raise `CancelledError` once the turn is over.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ._errors import RefusedError, TurnError, failure_of
from ._events import Events
from ._framing import MAX_LINE_BYTES
from ._json import MAX_COUNT, dumps, to_json
from ._launch import Launch
from ._output import Output, cut, summary_of
from ._payloads import REQUESTS, Reply, Start
from ._reactor import Reactor, Timer, call_on
from ._requests import OpenRequests, checked_payload, resolve
from ._secrets import Secrets
from ._state import StateStore
from ._steering import Steering

# A delta of this many characters fits in a line even if each one is escaped.
_MAX_DELTA = 1024 * 1024
_MAX_VALUE_BYTES = 1024 * 1024
# A handler that only streams lets the event loop's other tasks run after this many events.
_EVENTS_PER_YIELD = 32
# The reply to each of these may change the turn's budget.
_BUDGET_REQUESTS = ("task.spawn", "task.send", "usage.report")

# The event loop holds its tasks only weakly, and a handler may outlive its turn.
_tasks: set[asyncio.Task[None]] = set()


class Worker(NamedTuple):
    """What all the turns of a worker share."""

    reactor: Reactor
    events: Events
    launch: Launch
    capabilities: Collection[str]
    cleanup: float
    handler: Callable[["RunningTurn"], Awaitable[object]]
    secrets: Secrets
    state_dir: Path | None
    state: StateStore
    ended: Callable[["RunningTurn", dict[str, Any]], None]


class RunningTurn:
    def __init__(self, worker: Worker, turn_id: str, command_id: str, start: Start) -> None:
        self.worker = worker
        self.id = turn_id
        self.command_id = command_id
        self.start = start
        self.lock = worker.reactor.lock
        # A turn is over once it is canceled or has ended. It has ended once its result is sent.
        self.is_over = False
        self.has_ended = False
        self.cause: str | None = None
        self._events = worker.events
        self._max_bytes = min(worker.launch.max_output_bytes, MAX_LINE_BYTES)
        self._output = Output(self._max_bytes)
        self._budget = start.policy.token_budget
        self._usage = None if self._budget is None else {"input_tokens": 0, "output_tokens": 0}
        self._task: asyncio.Task[None] | None = None
        self._cleanup_timer: Timer | None = None
        self._waiters: list[asyncio.Future[None]] = []
        self._events_sent = 0
        self._requests: OpenRequests | None = None
        self._steering: Steering | None = None

    @property
    def requests(self) -> OpenRequests:
        if self._requests is None:
            self._requests = OpenRequests(self._events, self.id)
        return self._requests

    @property
    def steering(self) -> Steering:
        if self._steering is None:
            self._steering = Steering(self._events, self.id)
        return self._steering

    @cached_property
    def tool_slots(self) -> asyncio.Semaphore:
        return asyncio.Semaphore(self.start.policy.max_tool_concurrency)

    @property
    def tokens_left(self) -> int | None:
        return None if self._budget is None else max(0, self._budget - _tokens(self._usage))

    # The session's side

    def begin(self) -> None:
        loop = self.worker.reactor.loop
        if asyncio._get_running_loop() is loop:
            _tasks.add(loop.create_task(self._run()))
        else:
            call_on(loop, self.begin)

    def cancel(self, cause: str | None) -> None:
        """A handler that hasn't returned after the cleanup time is left behind, and the turn ends without it."""
        if self.is_over:
            return
        self.cause = cause
        self._close()
        if self._task is None:
            self.end({})
        else:
            call_on(self.worker.reactor.loop, self._task.cancel)
            self._cleanup_timer = self.worker.reactor.later(self.worker.cleanup, lambda: self.end({}))

    def end(self, outcome: dict[str, Any]) -> None:
        """Sends the result, unless that has happened. A canceled turn stays canceled, whatever its outcome."""
        if self.has_ended:
            return
        self.has_ended = True
        if self.is_over:
            outcome = {"status": "canceled", **({"cause": self.cause} if self.cause else {})}
            self.worker.reactor.cancel(self._cleanup_timer)
        else:
            self._close()
        text = self._output.text()
        result = {
            "turn_id": self.id,
            "command_id": self.command_id,
            **outcome,
            "output": cut(text, self._max_bytes, self.worker.launch.max_output_lines),
            "summary": summary_of(text),
        }
        if self._usage is not None:
            result["usage"] = self._usage
        self.worker.ended(self, result)

    def take_reply(self, reply: Reply) -> None:
        request = self.requests.answer(reply)
        if request is None:
            return
        if reply.token_budget is not None:
            self._budget = reply.token_budget
        # A metered turn is past its budget only if the host, knowing what it had used, gave it no more.
        if self.start.policy.token_ceiling is None:
            self._keep_to(self._budget, self._usage)
        elif request.kind == "usage.report":
            self._keep_to(self._budget, request.payload["usage"])
        self.notify()

    def notify(self) -> None:
        """Has every caller of `until` test its condition again."""
        for waiter in self._waiters:
            call_on(waiter.get_loop(), resolve, waiter, None)
        self._waiters.clear()

    def _close(self) -> None:
        self.is_over = True
        if self._steering is not None:
            self._steering.close()
        if self._requests is not None:
            self._requests.close()
        self.notify()

    def _keep_to(self, budget: int | None, usage: dict[str, int] | None) -> None:
        if budget is not None and _tokens(usage) > budget:
            self.cancel("budget")

    def _stream(self, text: str, *, more: bool = False) -> None:
        self._output.add(text)
        for start in range(0, len(text), _MAX_DELTA):
            delta = dumps(text[start : start + _MAX_DELTA])
            self._events.send_json("message.delta", f'{{"delta":{delta}}}', self.id, more=more)

    # The handler's side

    async def _run(self) -> None:
        task = asyncio.current_task()
        try:
            with self.lock:
                if self.is_over:
                    return
                self._task = task
            answer = await self.worker.handler(self)
            outcome = {"status": "succeeded"}
            if answer is not None and not isinstance(answer, str):
                outcome["value"] = _value_of(answer)
            if self._budget is not None:
                await self.stay_within_budget()
            with self.lock:
                if isinstance(answer, str) and not self.is_over:
                    self._stream(answer, more=len(answer) <= _MAX_DELTA)
                self.end(outcome)
        except GeneratorExit:
            raise
        except BaseException as error:
            failure = {} if self.is_over else failure_of(error)
            with self.lock:
                self.end(failure)
        finally:
            _tasks.discard(task)

    async def until(self, condition: Callable[[], object]) -> None:
        """Waits until the condition holds. It is tested under the lock."""
        while True:
            with self.lock:
                if self.is_over:
                    break
                if condition():
                    return
                waiter = asyncio.get_running_loop().create_future()
                self._waiters.append(waiter)
            await waiter
        # A handler that swallows this exception in a loop must not keep the event loop from its other work.
        await asyncio.sleep(0)
        raise asyncio.CancelledError("The turn is over.")

    async def check(self) -> None:
        await self.until(lambda: True)

    async def say(self, text: str) -> None:
        with self.lock:
            if not self.is_over:
                self._stream(text)
        await self.keep_pace()

    def report(self, kind: str, payload: dict[str, Any]) -> None:
        with self.lock:
            if not self.is_over:
                self._events.send(kind, payload, self.id)

    async def keep_pace(self) -> None:
        """Follows each event, so that a handler goes no faster than the host reads."""
        self._events_sent += 1
        if self._events_sent % _EVENTS_PER_YIELD == 0:
            await asyncio.sleep(0)
        if self.is_over or self._events.is_congested:
            await self.until(lambda: not self._events.is_congested)

    def add_usage(self, input_tokens: int, output_tokens: int) -> None:
        with self.lock:
            if self.has_ended:
                return
            before = self._usage or {}
            self._usage = {
                "input_tokens": min(before.get("input_tokens", 0) + input_tokens, MAX_COUNT),
                "output_tokens": min(before.get("output_tokens", 0) + output_tokens, MAX_COUNT),
            }
            ceiling = self.start.policy.token_ceiling
            self._keep_to(self._budget if ceiling is None else ceiling, self._usage)
            if ceiling is not None and not self.is_over:
                self.requests.send("usage.report", {"usage": self._usage})

    async def budget_known(self) -> None:
        await self.until(lambda: not self.requests.has(*_BUDGET_REQUESTS))

    async def stay_within_budget(self) -> None:
        """A turn that is above its budget does nothing until the host has said whether it gets more."""
        await self.until(
            lambda: (
                self._budget is None or _tokens(self._usage) <= self._budget or not self.requests.has(*_BUDGET_REQUESTS)
            )
        )

    def take_steers(self, limit: int | None = None) -> list[str]:
        with self.lock:
            return [self.steering.take() for _ in list(self.steering.waiting)[:limit]]

    async def next_steer(self) -> str:
        await self.check()
        while not (texts := self.take_steers(1)):
            await self.until(lambda: self.steering.waiting)
        return texts[0]

    async def request(self, kind: str, fields: dict[str, Any]) -> dict[str, Any]:
        """Returns the result of the host's reply, or raises its refusal."""
        capability = REQUESTS[kind][0]
        if capability not in self.worker.capabilities:
            message = f"{kind} needs the capability {capability}, which this worker is served without."
            raise RefusedError(message, code="capability_missing")
        payload = checked_payload(kind, fields)
        await self.stay_within_budget()
        future: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        with self.lock:
            if self.is_over:
                future.cancel()
            else:
                if kind in _BUDGET_REQUESTS and self._usage is not None:
                    payload["usage"] = self._usage
                if kind == "task.wait":
                    self.steering.withdraw_notices()
                self.requests.send(kind, payload, future)
        reply = await future
        await self.check()
        if reply.error is not None:
            raise RefusedError(reply.error.message, code=reply.error.code)
        if not isinstance(reply.result, dict):
            raise TurnError(f"The host's reply to {kind} has neither a result nor an error.", code="invalid_reply")
        if reply.result.get("outcomes"):
            self.report("request.ack", {"request_id": reply.request_id})
        return reply.result


def _tokens(usage: dict[str, int] | None) -> int:
    return 0 if usage is None else usage["input_tokens"] + usage["output_tokens"]


def _value_of(answer: object) -> Any:
    try:
        return to_json(answer, _MAX_VALUE_BYTES)
    except ValueError as error:
        raise TurnError(f"The value that the handler returned {error}.", code="invalid_value") from None
