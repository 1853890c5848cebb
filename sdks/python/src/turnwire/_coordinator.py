"""The tools with which a model delegates and asks a person. Their docstrings are what the model reads."""

import dataclasses
from collections.abc import Callable
from typing import Any, Literal

from ._errors import RefusedError
from ._json import loads, without_none
from ._running import RunningTurn
from ._values import PlanStep, StepStatus

COORDINATOR_NAMES = frozenset(
    {
        "create_task",
        "wait_for_task",
        "continue_task",
        "cancel_task",
        "agent_task_list",
        "approve_plan",
        "update_plan_step",
        "ask_user_question",
    }
)


def coordinator_tools(turn: RunningTurn) -> list[Callable[..., Any]]:
    capabilities = turn.worker.capabilities
    return [
        *(_task_tools(turn) if "delegate" in capabilities and turn.start.delegates else []),
        *(_approval_tools(turn) if "approve" in capabilities else []),
    ]


async def _request(turn: RunningTurn, request: str, /, **fields: Any) -> dict[str, Any]:
    return await turn.request(request, without_none(fields.items()))


def _task_tools(turn: RunningTurn) -> list[Callable[..., Any]]:
    delegates = turn.start.delegates
    take_persona = [delegate.name for delegate in delegates if delegate.allow_persona]

    async def create_task(
        agent: str,
        prompt: str,
        persona: str | None = None,
        denied_tools: list[str] | None = None,
        token_budget: int | None = None,
        workspace: Literal["shared", "worktree"] | None = None,
        step_id: str | None = None,
        output_schema: str | None = None,
    ) -> Any:
        # The schema comes as text, because the strict tool schemas of some providers allow no free-form object.
        try:
            schema = loads(output_schema) if isinstance(output_schema, str) else output_schema
        except (ValueError, RecursionError):
            raise RefusedError("output_schema must be JSON text.", code="invalid_request") from None
        if persona and agent not in take_persona:
            raise RefusedError(f"The agent {agent} takes no persona. Leave it out.", code="invalid_request")
        return await _request(
            turn,
            "task.spawn",
            agent=agent,
            prompt=prompt,
            persona=persona or None,
            denied_tools=denied_tools,
            token_budget=token_budget,
            workspace=workspace,
            step_id=step_id,
            output_schema=schema,
        )

    roster = "; ".join(f"{each.name} ({each.description})" if each.description else each.name for each in delegates)
    create_task.__doc__ = (
        "Starts another agent on a task in the background, and returns its task_id. Get the outcome with wait_for_task."
        " The agent knows only the prompt, so put all that it needs there. Only agent and prompt are needed."
        " denied_tools and token_budget restrict it further. With the workspace worktree it edits a copy of the"
        " repository, and returns a patch. step_id gives it a step of the approved plan."
        " output_schema is a JSON Schema, as JSON text, that the value of its outcome must fit."
        f" persona says who it should be, and is allowed for {', '.join(take_persona) or 'no agent'}."
        f" The agents are: {roster}."
    )

    async def wait_for_task(
        task_ids: list[str] | None = None,
        any: bool | None = None,
        timeout_ms: int | None = None,
        again: bool | None = None,
    ) -> Any:
        """Waits until tasks have ended, by default all of yours, and returns each outcome once. With any, one outcome
        is enough. Wait again for the tasks under pending. With again, outcomes that you have had are repeated.
        """
        return await _request(turn, "task.wait", task_ids=task_ids, any=any, timeout_ms=timeout_ms, again=again)

    async def continue_task(task_id: str, text: str) -> Any:
        """Sends a message to a task. One that has ended starts again with its memory, and will have a new outcome."""
        return await _request(turn, "task.send", task_id=task_id, text=text)

    async def cancel_task(task_id: str, reason: str | None = None) -> Any:
        """Cancels a task, and every task that it started."""
        return await _request(turn, "task.cancel", task_id=task_id, reason=reason)

    async def agent_task_list() -> Any:
        """Shows the status of each of your tasks, and of theirs. It doesn't wait."""
        return await _request(turn, "task.list")

    return [create_task, wait_for_task, continue_task, cancel_task, agent_task_list]


def _approval_tools(turn: RunningTurn) -> list[Callable[..., Any]]:
    async def approve_plan(steps: list[PlanStep], title: str | None = None, summary: str | None = None) -> Any:
        """Shows the user a plan, and returns their decision. Start the work only after approve_plan. Give a step an
        agent_id only if you will hand it to that agent with create_task.
        """
        fields = [vars(step) if dataclasses.is_dataclass(step) else step for step in steps]
        plain = [without_none(step.items()) if isinstance(step, dict) else step for step in fields]
        return await _request(turn, "approval.request", kind="plan_approval", steps=plain, title=title, summary=summary)

    async def update_plan_step(step_id: str, status: StepStatus) -> Any:
        """Records how far you are with a step of the approved plan, and returns the steps that can start now. A step
        that you gave to a task needs no update.
        """
        return await _request(turn, "plan.step", step_id=step_id, status=status)

    async def ask_user_question(
        question: str, options: list[str] | None = None, multiple: bool | None = None, free_text: bool | None = None
    ) -> Any:
        """Asks the user a question, and returns the options that they selected or the text that they wrote. With
        multiple they may select several options. Set free_text to false to allow only the options.
        """
        return await _request(
            turn,
            "approval.request",
            kind="user_question",
            question_id="question",
            question=question,
            options=options,
            multiple=multiple,
            free_text=free_text,
        )

    return [approve_plan, update_plan_step, ask_user_question]
