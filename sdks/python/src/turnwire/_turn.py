"""What an async handler gets for one prompt."""

import asyncio
import dataclasses
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, AbstractContextManager, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, overload

from ._errors import MAX_ERROR_BYTES, TurnError
from ._json import MAX_COUNT, from_json, without_none
from ._output import first_bytes
from ._running import RunningTurn
from ._schemas import schema_of
from ._secrets import Secrets
from ._state import State
from ._step_values import rebuild_value, store_value
from ._threads import call
from ._tools import AsyncTool, ToolRun, allowed_tools, refuse_if_denied, run_tool
from ._values import (
    ApprovalRequest,
    Attachment,
    Decision,
    Delegate,
    Outcome,
    PlanProgress,
    Policy,
    StepStatus,
    TaskEntry,
    Waited,
)

# A turn that waits to retry reports progress this often, so that no host takes the wait for a stall.
_RETRY_PROGRESS_SECONDS = 1

T = TypeVar("T")
if TYPE_CHECKING:
    import typing_extensions

    Value = typing_extensions.TypeVar("Value", default=Any)
else:
    Value = TypeVar("Value")


class BaseTurn:
    """The part of a turn that never waits, and so is the same for async and plain handlers."""

    def __init__(self, running: RunningTurn) -> None:
        self._running = running

    @property
    def prompt(self) -> str:
        return self._running.start.prompt

    @property
    def id(self) -> str:
        return self._running.id

    @property
    def command_id(self) -> str:
        """The id under which the host sent the prompt."""
        return self._running.command_id

    @property
    def agent_id(self) -> str:
        return self._running.worker.launch.agent_id

    @property
    def config(self) -> Any:
        """The JSON value that the agent was spawned with."""
        return self._running.worker.launch.config

    @property
    def state(self) -> State:
        """One JSON value that the agent keeps between turns."""
        return State(self._running.read_state, self._running.write_state)

    @property
    def state_dir(self) -> Path | None:
        """A directory for the agent's own files, if the host gave one."""
        return self._running.worker.state_dir

    @property
    def cwd(self) -> Path:
        """The directory to work in."""
        return Path(self._running.worker.launch.workspace).absolute()

    @property
    def secrets(self) -> Secrets:
        """The values that the host has named as secret. Mask what you send to a model or write to your own files."""
        return self._running.worker.secrets

    @property
    def policy(self) -> Policy:
        return self._running.start.policy

    @property
    def tokens_left(self) -> int | None:
        """How many tokens the turn may still use, or None if it has no budget."""
        return self._running.tokens_left

    @property
    def delegates(self) -> Sequence[Delegate]:
        """The agents that this one may give tasks to."""
        return self._running.start.delegates

    @property
    def outcomes(self) -> Sequence[Outcome[Any]]:
        """The outcomes of tasks, if the prompt is the host's notice that they have ended."""
        return self._running.start.outcomes

    @property
    def output_schema(self) -> dict[str, Any] | None:
        """The JSON Schema that the value which the handler returns must fit, if the caller gave one."""
        return self._running.start.output_schema

    @property
    def attachments(self) -> Sequence[Attachment]:
        """The files that belong to the prompt. A worker gets them only if it is served with `attachments=True`."""
        return self._running.start.attachments

    @property
    def resumes(self) -> int:
        """How many workers have worked on this turn before."""
        resume = self._running.start.resume
        return 0 if resume is None else resume.count

    @property
    def idempotency_key(self) -> str:
        """A key that is the same in every run of the current step, and in no other step of any turn."""
        return self._running.steps.current_key

    @property
    def is_over(self) -> bool:
        """Whether the turn is canceled or has ended."""
        return self._running.is_over

    @property
    def cancel_cause(self) -> str | None:
        """Why the turn was canceled, if that is known: `user`, `parent`, `budget` or `hook`."""
        return self._running.cause

    @property
    def traceparent(self) -> str | None:
        """The turn's span in the form of W3C Trace Context, if the host traces it."""
        return self._running.start.traceparent

    def add_usage(
        self,
        input_tokens: int,
        output_tokens: int,
        *,
        cached_tokens: int | None = None,
        reasoning_tokens: int | None = None,
    ) -> None:
        """Adds the tokens of one model call. It cancels a turn that is past its budget, so say the text first.

        The cached tokens are a part of the input, and the reasoning tokens a part of the output.
        """
        usage = {"input_tokens": input_tokens, "output_tokens": output_tokens}
        usage |= without_none({"cached_tokens": cached_tokens, "reasoning_tokens": reasoning_tokens}.items())
        for name, count in usage.items():
            if type(count) is not int or count < 0:
                raise ValueError(f"add_usage takes integers from 0 up, but got {count!r} as {name}.")
        self._running.add_usage(usage)

    def set_answer(self, text: str) -> None:
        """Tells the host which of the turn's text is its final answer, from which the summary is then taken."""
        if not isinstance(text, str):
            raise _not_text("set_answer", text)
        self._running.set_answer(text)

    def take_steers(self) -> list[str]:
        """Takes the further instructions that have come for this turn, in order. Call it between model calls."""
        return self._running.take_steers()


class Turn(BaseTurn):
    """One prompt and the work on it. Once the turn is over, each of its coroutines raises `CancelledError`."""

    async def say(self, text: str) -> None:
        """Streams text to the host, and adds it to the output. It waits while the host is slow to read."""
        if not isinstance(text, str):
            raise _not_text("say", text)
        await self._running.say(text)

    async def progress(self, activity: str) -> None:
        """Tells the host that work goes on, without adding to the output."""
        if not isinstance(activity, str):
            raise _not_text("progress", activity)
        self._running.report("turn.progress", {"activity": first_bytes(activity, MAX_ERROR_BYTES)})
        await self._running.keep_pace()

    @overload
    async def step(
        self, name: str, function: Callable[..., Awaitable[T]], /, *args: object, at_most_once: bool = False
    ) -> T: ...
    @overload
    async def step(self, name: str, function: Callable[..., T], /, *args: object, at_most_once: bool = False) -> T: ...
    async def step(
        self, name: str, function: Callable[..., object], /, *args: object, at_most_once: bool = False
    ) -> Any:
        """Calls `function(*args)` and stores its value or its exception, which a resumed turn gets without a call.

        The value is stored as JSON, and rebuilt as the type that the function is annotated to return. A step that was
        cut off runs again. With `at_most_once`, it raises a `TurnError` with the code `step_interrupted` instead.
        """
        if not isinstance(name, str) or not callable(function):
            raise TypeError("turn.step takes the step's name, and a function that runs it. Don't call the function.")

        async def work() -> Any:
            return store_value(name, function, await call(function, *args))

        return rebuild_value(function, await self._running.step(name, work, at_most_once=at_most_once))

    async def next_steer(self) -> str:
        """Waits for a further instruction, and takes it."""
        return await self._running.next_steer()

    @asynccontextmanager
    async def model_call(self, model: str | None = None, *, provider: str | None = None) -> AsyncIterator[None]:
        """Reports an `async with` block as one request to a model. Call `add_usage` inside the block."""
        with await self._open_model_call(model, provider):
            yield

    async def _open_model_call(self, model: str | None, provider: str | None) -> AbstractContextManager[None]:
        with self._running.lock:
            call_id = self._running.worker.events.new_id()
        is_new = await self._running.begin_model_call({"call_id": call_id, **_model_names(model, provider)})
        return self._running.model_calls.run(call_id, is_new=is_new)

    async def begin_model_call(self, model: str | None = None, *, provider: str | None = None) -> None:
        """Begins a model call that `model_call` can't wrap. The next `add_usage` ends it."""
        await self._running.begin_model_call(_model_names(model, provider))

    async def wait_to_retry(self, reason: str, seconds: float) -> None:
        """Tells the host that something has failed and is tried again, and waits that long."""
        if not isinstance(reason, str):
            raise _not_text("wait_to_retry", reason)
        if not 0 <= seconds < math.inf:
            raise ValueError(f"turn.wait_to_retry takes a reason and the seconds to wait, but got {seconds!r}.")
        delay_ms = min(math.ceil(seconds * 1000), MAX_COUNT)
        self._running.report("turn.retrying", {"message": first_bytes(reason, MAX_ERROR_BYTES), "delay_ms": delay_ms})
        while seconds > _RETRY_PROGRESS_SECONDS:
            await asyncio.sleep(_RETRY_PROGRESS_SECONDS)
            await self._running.check()
            self._running.report("turn.progress", {})
            seconds -= _RETRY_PROGRESS_SECONDS
        await asyncio.sleep(seconds)
        await self._running.check()

    def tool(self, name: str, args: object = None, *, id: str | None = None) -> AbstractAsyncContextManager[ToolRun]:
        """Runs an `async with` block as a tool call under the policy. A denied tool raises `RefusedError`."""
        if not isinstance(name, str) or not isinstance(id, str | None):
            raise TypeError("turn.tool takes the tool's name, and optionally the call's id, as strings.")
        refuse_if_denied(self._running, name)
        return run_tool(self._running, name, args, id)

    def tools(self, *functions: Callable[..., Any]) -> list[AsyncTool]:
        """Returns the tools to offer a model: these functions and the coordinator tools, without the denied ones.

        Each is an async function with the name, signature and docstring of the original, and runs as in `tool`.
        """
        return allowed_tools(self._running, functions)

    async def spawn(
        self,
        agent: str,
        prompt: str,
        *,
        output_type: type[Value] | None = None,
        output_schema: Mapping[str, Any] | None = None,
        persona: str | None = None,
        denied_tools: Sequence[str] | None = None,
        token_budget: int | None = None,
        workspace: Literal["shared", "worktree"] | None = None,
        base: str | None = None,
        step_id: str | None = None,
        scope: Mapping[str, str] | None = None,
    ) -> "Task[Value]":
        """Gives a task to one of `delegates`, and returns once the host has stored it.

        With `output_type`, such as a dataclass or a Pydantic model, the task must hand back a value of that type.
        """
        if output_type is not None and output_schema is None:
            output_schema = schema_of(output_type)
        result = await self._request(
            "task.spawn",
            agent=agent,
            prompt=prompt,
            persona=persona,
            denied_tools=denied_tools,
            token_budget=token_budget,
            workspace=workspace,
            base=base,
            step_id=step_id,
            scope=scope,
            output_schema=output_schema,
        )
        return self.task(from_json(str, result.get("task_id"), "reply.task_id"), output_type)

    def task(self, task_id: str, output_type: type[Value] | None = None) -> "Task[Value]":
        """Returns a task that was spawned before, perhaps in an earlier turn."""
        return Task(self, task_id, output_type)

    async def wait(
        self,
        task_ids: Sequence[str] | None = None,
        *,
        any: bool = False,
        timeout: float | None = None,
        again: bool = False,
    ) -> Waited:
        """Waits for tasks, by default for all of the agent's own. Each outcome is handed over once, unless `again`.

        With `any`, one outcome is enough. After `timeout` seconds it returns what there is, and the tasks go on.
        """
        timeout_ms = None if timeout is None or timeout == math.inf else math.ceil(timeout * 1000)
        result = await self._request(
            "task.wait", task_ids=task_ids, any=any or None, timeout_ms=timeout_ms, again=again or None
        )
        return from_json(Waited, result, "reply")

    async def list_tasks(self) -> list[TaskEntry]:
        """Returns every descendant of the agent, each parent before its children."""
        return from_json(list[TaskEntry], (await self._request("task.list")).get("tasks"), "reply.tasks")

    async def ask(self, request: ApprovalRequest) -> Decision:
        """Asks a person, and waits for the decision however long that takes."""
        if not isinstance(request, ApprovalRequest):
            raise TypeError(f"turn.ask takes a Question, Plan, ToolReview or Checkpoint, but got {request!r}.")
        fields = dataclasses.asdict(request, dict_factory=without_none)
        return from_json(Decision, await self._request("approval.request", kind=request.kind, **fields), "reply")

    async def update_step(self, step_id: str, status: StepStatus) -> PlanProgress:
        """Reports on a step of the approved plan that no task is doing."""
        return from_json(PlanProgress, await self._request("plan.step", step_id=step_id, status=status), "reply")

    async def _request(self, request: str, /, **fields: Any) -> dict[str, Any]:
        return await self._running.request(request, without_none(fields.items()))


class Task(Generic[T]):
    """Work that this agent has given to another."""

    def __init__(self, turn: Turn, task_id: str, output_type: type[T] | None) -> None:
        self.id = task_id
        self._output_type = output_type
        self._turn = turn

    async def wait(self) -> Outcome[T]:
        """Returns the task's outcome, even if it failed or was handed over before."""
        outcomes = (await self._turn.wait([self.id], again=True)).outcomes
        if not outcomes:
            raise TurnError(f"The host answered a wait for the task {self.id} with no outcome.", code="invalid_reply")
        outcome = outcomes[0]
        if self._output_type is None or outcome.value is None:
            return outcome
        return dataclasses.replace(outcome, value=from_json(self._output_type, outcome.value, "value"))

    async def send(self, text: str) -> None:
        """Gives the task a message. A task that has ended goes on, and will have a new outcome."""
        await self._turn._request("task.send", task_id=self.id, text=text)

    async def cancel(self, reason: str | None = None) -> None:
        """Cancels the task and all the tasks below it."""
        await self._turn._request("task.cancel", task_id=self.id, reason=reason)


def _model_names(model: str | None, provider: str | None) -> dict[str, Any]:
    if not isinstance(model, str | None) or not isinstance(provider, str | None):
        raise TypeError("The model and the provider of a model call must be strings.")
    return without_none({"model": model, "provider": provider}.items())


def _not_text(method: str, value: object) -> TypeError:
    return TypeError(f"turn.{method} takes a string, but got {type(value).__name__}.")
