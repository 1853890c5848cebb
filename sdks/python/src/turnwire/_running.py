"""Runs the handler for one prompt. Once the turn is canceled or has ended, nothing that it does reaches the host.

The session calls its methods with the lock held. Those on the handler's side take the lock themselves, and their
coroutines raise `CancelledError` once the turn is over.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ._budget import Budget, Usage
from ._errors import RefusedError, TurnError, failure_of
from ._events import Events
from ._framing import MAX_LINE_BYTES
from ._json import dumps
from ._launch import Launch
from ._model_calls import ModelCalls
from ._output import Output, cut, summary_of, well_formed
from ._payloads import REQUESTS, Reply, Resume, Start
from ._reactor import Reactor, Timer, call_on
from ._requests import OpenRequests, checked_payload, resolve
from ._returned import success_of
from ._secrets import Secrets, unescape_masks
from ._state import StateStore
from ._steering import Steering
from ._step_order import SETTLING_ROUNDS
from ._steps import Steps, digest
from ._tracing import enter_trace

# A delta of this many characters fits in a line even if each one is escaped.
_MAX_DELTA = 1024 * 1024
_MAX_ANSWER_BYTES = 1024 * 1024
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
        self.budget = Budget(start)
        self.answer: str | None = None
        self._task: asyncio.Task[None] | None = None
        self._cleanup_timer: Timer | None = None
        self._waiters: list[asyncio.Future[None]] = []
        self._events_sent = 0
        self.open_tool_calls = 0
        self._requests: OpenRequests | None = None
        self._steering: Steering | None = None
        # A turn that is not resumable has steps only once its handler runs one.
        self._steps = None if start.resume is None else Steps(start.resume.id, self, is_stored=True)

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

    @property
    def steps(self) -> Steps:
        if self._steps is None:
            self._steps = Steps(self.id, self, is_stored=False)
        return self._steps

    @cached_property
    def tool_slots(self) -> asyncio.Semaphore:
        return asyncio.Semaphore(self.start.policy.max_tool_concurrency)

    @cached_property
    def model_calls(self) -> ModelCalls:
        return ModelCalls(self._report_model_end)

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
        if self.answer is not None and outcome["status"] == "succeeded":
            answer = well_formed(self.answer)
            result["answer"] = cut(answer, min(self._max_bytes, _MAX_ANSWER_BYTES), self.worker.launch.max_output_lines)
            result["summary"] = summary_of(answer)
        if self.budget.usage is not None:
            result["usage"] = self.budget.usage
        self.worker.ended(self, result)

    def take_reply(self, reply: Reply) -> None:
        request = self.requests.answer(reply)
        if request is None:
            return
        if reply.token_budget is not None:
            self.budget.limit = reply.token_budget
        # A metered turn is past its budget only if the host, knowing what it had used, gave it no more.
        if self.budget.is_spent or (
            request.kind == "usage.report" and self.budget.is_exceeded_by(request.payload["usage"])
        ):
            self.cancel("budget")
        if request.kind == "step.save" and reply.error is not None:
            # No later step could be stored either.
            self.fail(TurnError(reply.error.message, code=reply.error.code))
        self._look_for_long_wait()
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

    def send_text(self, text: str, *, more: bool = False) -> None:
        if self.is_over:
            return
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
            if self.start.resume is not None:
                await self._restore(self.start.resume)
            enter_trace(self.start)
            returned = await self.worker.handler(self)
            if self._steps is not None:
                self._steps.complete()
            outcome = success_of(returned, self.start.output_schema)
            if self.budget.is_above_limit:
                await self.stay_within_budget()
            with self.lock:
                if isinstance(returned, str):
                    self.send_text(returned, more=len(returned) <= _MAX_DELTA)
                self.end(outcome)
        except GeneratorExit:
            raise
        except BaseException as error:
            failure = {} if self.is_over else failure_of(error)
            with self.lock:
                self.end(failure)
        finally:
            _tasks.discard(task)

    async def _restore(self, resume: Resume) -> None:
        values: list[Any] = []
        while len(values) < resume.steps:
            page = (await self._exchange("step.list", {"from": len(values)})).get("steps")
            if not page or not isinstance(page, list):
                message = f"The host sent only {len(values)} of the turn's {resume.steps} steps."
                raise TurnError(message, code="invalid_reply")
            values += unescape_masks(self.worker.secrets.unmask_json(page))
        entries = self.steps.restore(values)
        self.worker.state.roll_back(resume.id)
        await self.check()
        with self.lock:
            for steer_id in (steer_id for entry in entries for steer_id in entry.steers or ()):
                if not self.is_over:
                    self.steering.confirm(steer_id)
            if self.budget.is_above_limit:
                self._account_for_usage()
        await self.check()

    def fail(self, error: BaseException) -> None:
        """Ends the turn at once, whatever the handler would do with the error."""
        with self.lock:
            if not self.is_over:
                self.end(failure_of(error))
                if self._task is not None:
                    call_on(self.worker.reactor.loop, self._task.cancel)

    @property
    def tokens_left(self) -> int | None:
        with self.lock:
            left = self.budget.tokens_left
            return left if left is None or self._steps is None else self._steps.tokens_left(left)

    def set_answer(self, text: str) -> None:
        self.answer = text
        if self._steps is not None:
            self._steps.note_answer(text)

    def read_state(self) -> Any:
        return self.worker.state.read()

    def write_state(self, value: Any) -> None:
        with self.worker.state.lock:
            # A handler that was left behind must not overwrite what a later turn has stored.
            if self.has_ended:
                raise RuntimeError("turn.state.set was called after the turn had ended.")
            self.worker.state.write(value, None if self.start.resume is None else self.start.resume.id)
        if self._steps is not None:
            self._steps.note_state_change()

    async def step(self, name: str, work: Callable[[], Awaitable[Any]], *, at_most_once: bool = False) -> Any:
        try:
            return await self.steps.run(name, work, at_most_once=at_most_once)
        finally:
            self._look_for_long_wait()

    def save_step(self, fields: dict[str, Any], saved: asyncio.Future[Any] | None) -> None:
        if not self.is_over:
            usage = {} if self.budget.usage is None else {"usage": self.budget.usage}
            self.requests.send("step.save", fields | usage, saved)
        elif saved is not None:
            saved.cancel()

    def _look_for_long_wait(self, rounds: int = 2 * SETTLING_ROUNDS) -> None:
        """Once the handler has come to rest, this tells the host if all that it does is wait for a person or tasks."""
        if self.start.resume is None:
            return
        with self.lock:
            request_ids = self.requests.long_waits()
            if not request_ids:
                return
            if rounds > 0:
                call_on(self.worker.reactor.loop, self._look_for_long_wait, rounds - 1)
            elif len(request_ids) == self.steps.open and not self._waiters and not self.open_tool_calls:
                self.report("turn.waiting", {"request_ids": request_ids})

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
            if self.start.resume is None:
                self.send_text(text)
            else:
                self.steps.say(text)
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

    async def begin_model_call(self, fields: dict[str, Any]) -> bool:
        """Returns false if an earlier worker of the turn has told the host of this call."""
        await self.budget_known()
        with self.lock:
            is_new = self._steps is None or not self._steps.is_repeated("model call")
        if is_new:
            self.report("turn.started", {"nested_turn": True, **fields})
        await self.keep_pace()
        return is_new

    def _report_model_end(self, call: dict[str, Any]) -> None:
        """A canceled turn still tells of tokens. A call that the cancel has cut off stays open."""
        with self.lock:
            if not self.has_ended and (not self.is_over or "usage" in call):
                self._events.send("model.finished", call, self.id)

    def add_usage(self, usage: Usage) -> None:
        with self.lock:
            if self.has_ended:
                return
            # The save comes before any event. Otherwise the host could have a call that a resumed turn would add again.
            if self._steps is None:
                self.budget.add(usage)
            elif not self._steps.report_usage(usage, lambda: self.budget.add(usage)):
                return
            self.model_calls.add(usage)
            self._account_for_usage()

    def _account_for_usage(self) -> None:
        if self.budget.is_spent:
            self.cancel("budget")
        elif self.budget.is_metered and not self.is_over:
            self.requests.send("usage.report", {"usage": self.budget.usage})

    async def budget_known(self) -> None:
        await self.until(lambda: not self.requests.has(*_BUDGET_REQUESTS))

    async def stay_within_budget(self) -> None:
        """A turn that is above its budget does nothing until the host has said whether it gets more."""
        await self.until(lambda: not self.budget.is_above_limit or not self.requests.has(*_BUDGET_REQUESTS))

    def take_steers(self) -> list[str]:
        with self.lock:
            if self.start.resume is None:
                return self._take_steers("", None)
            is_repeated = self.steps.is_repeated("steers")
            key, _, texts = self.steps.claim_steers()
            return texts or ([] if is_repeated else self._take_steers(key, None))

    async def next_steer(self) -> str:
        await self.check()
        key, position, texts = ("", 0, None) if self.start.resume is None else self.steps.claim_steers()
        if texts:
            await self.steps.reach(position)
        while not texts:
            await self.until(lambda: self.steering.waiting)
            with self.lock:
                texts = self._take_steers(key, 1)
        return texts[0]

    def _take_steers(self, key: str, limit: int | None) -> list[str]:
        steers = {steer_id: steer.text for steer_id, steer in list(self.steering.waiting.items())[:limit]}
        if steers and self._steps is not None:
            self._steps.save_in_background({"key": key, "steers": steers})
        for steer_id in steers:
            if not self.is_over:
                self.steering.confirm(steer_id)
        return list(steers.values())

    async def request(self, kind: str, fields: dict[str, Any]) -> dict[str, Any]:
        """Returns the result of the host's reply, or raises its refusal."""
        capability = REQUESTS[kind][0]
        if capability not in self.worker.capabilities:
            message = f"{kind} needs the capability {capability}, which this worker is served without."
            raise RefusedError(message, code="capability_missing")
        payload = checked_payload(kind, fields)

        async def send(request_id: str) -> dict[str, Any]:
            await self.stay_within_budget()
            return await self._exchange(kind, payload, request_id)

        if self.start.resume is None:
            return await send("")
        # The request is a step, whose key is its id. So the host acts on it once, however many workers send it.
        result: dict[str, Any] = await self.step(f"{kind} {digest(payload)[:12]}", lambda: send(self.steps.current_key))
        return result

    async def _exchange(self, kind: str, payload: dict[str, Any], request_id: str = "") -> dict[str, Any]:
        future: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        with self.lock:
            if self.is_over:
                future.cancel()
            else:
                if kind in _BUDGET_REQUESTS and self.budget.usage is not None:
                    payload["usage"] = self.budget.usage
                if kind == "task.wait":
                    self.steering.withdraw_notices()
                self.requests.send(kind, payload, future, request_id)
                self._look_for_long_wait()
        reply = await future
        await self.check()
        if reply.error is not None:
            raise RefusedError(reply.error.message, code=reply.error.code)
        if not isinstance(reply.result, dict):
            raise TurnError(f"The host's reply to {kind} has neither a result nor an error.", code="invalid_reply")
        if reply.result.get("outcomes"):
            self.report("request.ack", {"request_id": reply.request_id})
        return reply.result
