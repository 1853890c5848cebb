"""The shapes of the commands and requests, against which the SDK checks what it reads and what it sends."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ._json import Count, Id, Text
from ._values import Checkpoint, Delegate, Outcome, Plan, Policy, Question, StepStatus, ToolReview


@dataclass
class Start:
    prompt: Text
    new_run: bool = False
    settled: Sequence[str] = ()
    policy: Policy = Policy()  # noqa: RUF009
    delegates: Sequence[Delegate] = ()
    outcomes: Sequence[Outcome[Any]] = ()


@dataclass
class Cancel:
    reason: str | None = None
    cause: str | None = None


@dataclass
class Steer:
    text: str
    outcomes: list[Any] | None = None


@dataclass
class Shutdown:
    origin: str | None = None


@dataclass
class Ack:
    seq: Count


@dataclass
class Attach:
    after: Count


@dataclass
class Refusal:
    code: str
    message: str


@dataclass
class Reply:
    request_id: str
    result: Any = None
    error: Refusal | None = None
    token_budget: Count | None = None


@dataclass
class _Spawn:
    agent: Id
    prompt: Text
    persona: str | None = None
    denied_tools: list[str] | None = None
    token_budget: Count | None = None
    workspace: Literal["shared", "worktree"] | None = None
    base: Id | None = None
    step_id: Id | None = None
    scope: dict[Literal["tenant", "project", "topic"], str] | None = None


@dataclass
class _Send:
    task_id: Id
    text: Text


@dataclass
class _Wait:
    task_ids: list[Id] | None = None
    any: bool = False
    timeout_ms: Count | None = None
    again: bool = False


@dataclass
class _CancelTask:
    task_id: Id
    reason: str | None = None


@dataclass
class _PlanStepUpdate:
    step_id: Id
    status: StepStatus


# Each request that a handler can make, with the capability that it needs and its shape.
REQUESTS: dict[str, tuple[str, type[Any]]] = {
    "task.spawn": ("delegate", _Spawn),
    "task.send": ("delegate", _Send),
    "task.wait": ("delegate", _Wait),
    "task.cancel": ("delegate", _CancelTask),
    "task.list": ("delegate", dict),
    "approval.request": ("approve", dict),
    "plan.step": ("approve", _PlanStepUpdate),
}
APPROVALS = {shape.kind: shape for shape in (Plan, ToolReview, Checkpoint, Question)}
