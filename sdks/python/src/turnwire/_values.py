"""The values that a handler gives and gets. Their fields have the names that they have on the wire."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar

from ._json import Check, Count, Id, Limit, Text

T = TypeVar("T")

_NOT_EMPTY = Check(len, "must not be empty")


@dataclass(frozen=True)
class Policy:
    """What the host has set for one turn."""

    persona: str | None = None
    """Further instructions for the model. Add them to your own, and never replace those."""
    denied_tools: Sequence[str] = ()
    disabled_tools: Sequence[str] = ()
    """Those of `denied_tools` that don't bind this agent's tasks."""
    max_tool_concurrency: Limit = 8
    token_budget: Count | None = None
    """The budget at the start of the turn. `turn.tokens_left` follows its changes."""
    token_ceiling: Count | None = None


@dataclass(frozen=True)
class Attachment:
    """A file that belongs to the prompt."""

    name: str
    """A label. It is any text, so never use it as a path."""
    media_type: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Delegate:
    """A kind of agent that this one may give tasks to."""

    name: str
    description: str = ""
    allow_persona: bool = False
    """Whether a model, and not only code, may choose its persona."""


@dataclass(frozen=True)
class Failure:
    """Why a task did not succeed."""

    message: str
    code: str | None = None


@dataclass(frozen=True)
class Patch:
    """What a task changed in its worktree: a file for `git apply`, and the commit that it applies to."""

    path: str
    base: str


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """How a task ended."""

    task_id: str
    agent: str
    status: Literal["succeeded", "failed", "canceled"]
    output: str
    value: T | None = None
    truncated: bool = False
    """Some of the task's text is not in `output`."""
    partial: bool = False
    """The output is what the task had said when it was cut short."""
    error: Failure | None = None
    cause: str | None = None
    origin: str | None = None
    patch: Patch | None = None
    kept_files: str | None = None
    """A folder with the files of its worktree that no patch holds."""


@dataclass(frozen=True)
class Waited:
    """The answer to a wait. Each task that was waited for is in one of the lists."""

    outcomes: list[Outcome[Any]]
    pending: list[str]
    """The tasks that have not ended, or whose outcome didn't fit in this answer."""
    delivered: list[str]
    """The tasks whose outcome was handed over before."""


@dataclass(frozen=True)
class TaskEntry:
    """One of the agent's descendants."""

    task_id: str
    parent_id: str
    agent: str
    status: Literal["queued", "running", "waiting", "succeeded", "failed", "canceled"]
    step_id: str | None = None


@dataclass(frozen=True)
class PlanStep:
    """One step of a plan. `agent_id` names the delegate that will do it, and `depends_on` lists other steps' ids."""

    id: Id
    description: Text
    agent_id: Id | None = None
    tool_name: str | None = None
    depends_on: list[Id] | None = None
    order: Count | None = None


@dataclass(frozen=True)
class Plan:
    """Asks a person to approve a plan. The decision is `approve_plan` or `reject_plan`."""

    kind: ClassVar[str] = "plan_approval"
    steps: Annotated[Sequence[PlanStep], _NOT_EMPTY]
    title: str | None = None
    summary: str | None = None


@dataclass(frozen=True)
class ToolCall:
    """A tool call that has yet to be made."""

    id: Id
    name: str
    input: Any = None


@dataclass(frozen=True)
class ToolReview:
    """Asks a person to review tool calls. The decision is `approve_tools`, `reject_tools` or `modify_tools`."""

    kind: ClassVar[str] = "tool_review"
    calls: Annotated[Sequence[ToolCall], _NOT_EMPTY]


@dataclass(frozen=True)
class Checkpoint:
    """Asks a person whether to go on. The decision is `continue`; to say no, the person cancels the turn."""

    kind: ClassVar[str] = "iteration_checkpoint"
    summary: str | None = None


@dataclass(frozen=True)
class Question:
    """Asks a person a question. The decision is `answer_question`."""

    kind: ClassVar[str] = "user_question"
    question: Text
    options: Sequence[Text] | None = None
    multiple: bool | None = None
    """Whether several options may be selected."""
    free_text: bool | None = None
    """Whether the person may write an answer. By default they may."""
    question_id: Id = "question"


ApprovalRequest = Plan | ToolReview | Checkpoint | Question


@dataclass(frozen=True)
class ToolModification:
    """What becomes of one call under review."""

    id: str
    action: Literal["approve", "deny", "modify"]
    input: Any = None
    feedback: str | None = None


@dataclass(frozen=True)
class Decision:
    """A person's answer. Which of the other fields are set depends on `action`."""

    action: Literal[
        "approve_plan", "reject_plan", "approve_tools", "modify_tools", "reject_tools", "continue", "answer_question"
    ]
    feedback: str | None = None
    modifications: Sequence[ToolModification] = ()
    selected: Sequence[str] = ()
    text: str | None = None


StepStatus = Literal["running", "done", "failed", "skipped"]


@dataclass(frozen=True)
class StepProgress:
    """How far one step of the approved plan has got."""

    id: str
    status: Literal["pending", "running", "done", "failed", "skipped"]
    task_id: str | None = None


@dataclass(frozen=True)
class PlanProgress:
    """How far the approved plan has got."""

    steps: list[StepProgress]
    ready: list[str]
    """The pending steps whose dependencies are done."""
