"""What a handler can do with its turn."""

import json

import pytest
from support import Start

from turnwire._returned import success_of

EVALUATE = """
    import dataclasses, datetime, functools
    @dataclasses.dataclass
    class Review:
        approved: bool
        day: datetime.date
    def throw(error): raise error
    async def handle(turn):
        value = eval(turn.prompt)
        return await value if asyncio.iscoroutine(value) else value
"""


def test_a_returned_value_is_the_value_of_the_result(start: Start) -> None:
    worker = start(EVALUATE)
    assert worker.turn("Review(True, datetime.date(2026, 1, 2))")["value"] == {"approved": True, "day": "2026-01-02"}
    assert worker.turn("False")["value"] is False
    assert worker.turn("[2**53, -10**22, 6.02e23]")["value"] == [2**53, -(10**22), 6.02e23]
    assert "value" not in worker.turn("None")
    assert worker.turn("'text'")["output"] == "text"


def test_a_string_is_the_value_if_a_definition_in_the_schema_asks_for_one() -> None:
    schema = {"anyOf": [{"$ref": "#/$defs/Code"}, {"type": "null"}], "$defs": {"Code": {"type": "string"}}}
    assert success_of("a", schema)["value"] == "a"
    assert "value" not in success_of("a", {**schema, "$defs": {"Code": {"type": "object"}}})


def test_a_mistake_fails_its_turn_with_the_cause_and_the_worker_goes_on(start: Start) -> None:
    worker = start(EVALUATE)
    for prompt, code, message in [
        ("object()", "invalid_value", "no form for the type object"),
        ("float('nan')", "invalid_value", "is not JSON"),
        ("{'ids': [1790000000000000123]}", "invalid_value", "number 1790000000000000123, which is too large"),
        ("-(2**60)", "invalid_value", "Make it a string."),
        ("10**400", "invalid_value", "Make it a string."),
        ("['x' * 2**20]", "invalid_value", "more than 1,048,576 bytes"),
        ("functools.reduce(lambda a, _: [a], range(201), 1)", "invalid_value", "nests more than 200"),
        ("functools.reduce(lambda a, _: [a], range(100_000), 1)", "invalid_value", "nests more than 200"),
        ("turn.say(1)", "turn_failed", "takes a string, but got int"),
        ("turn.add_usage(-1, 0)", "turn_failed", "integers from 0 up"),
        ("turn.state.set(object())", "turn_failed", "The state is not JSON"),
        ("turn.ask('May I?')", "turn_failed", "takes a Question"),
        ("turn.ask(Plan([]))", "invalid_request", "request.steps must not be empty"),
        ("turn.spawn('a', ' ')", "invalid_request", "request.prompt must not be blank"),
        ("turn.spawn('a', 'b', denied_tools='shell')", "invalid_request", "denied_tools must be an array"),
        ("turn.spawn('a', 'b' * 2**24)", "request_too_large", "bytes as JSON"),
        ("turn.tools(throw, throw)", "duplicate_tool", '"throw"'),
        ("sys.exit(3)", "turn_failed", "SystemExit: 3"),
        ("throw(asyncio.CancelledError())", "turn_failed", "CancelledError"),
        ("throw(ValueError('\\ud800' * 2**24))", "turn_failed", "\ufffd"),
        ("throw(TurnError('Empty.', code='no_quota'))", "no_quota", "Empty."),
        ("throw(TurnError('Lost.', code='worker_lost'))", "turn_failed", "Lost."),
    ]:
        result = worker.turn(prompt)
        assert (result["status"], result["error"]["code"]) == ("failed", code), prompt
        assert message in result["error"]["message"]
    assert "in throw" in worker.turn("throw(KeyError('a'))")["stack"]


def test_an_output_whose_escapes_would_overflow_the_line_is_cut_further(start: Start) -> None:
    worker = start("async def handle(turn): return '\\x01' * 2**22", max_output_bytes=2**40)
    result = worker.turn()
    assert result["output"].endswith("\x01...[output truncated]")
    assert 2**23 < len(json.dumps(worker.events[-1])) < 2**24
    assert sum(len(payload["delta"]) for payload in worker.payloads("message.delta")) == 2**22


@pytest.mark.parametrize("form", ["async def handle(turn):|await |asyncio.sleep", "def handle(turn):||turn.sleep"])
def test_a_cancel_reaches_the_handler_and_the_result_waits_for_its_cleanup(start: Start, form: str) -> None:
    head, wait, sleep = form.split("|")
    worker = start(f"""
        {head}
            try:
                {wait}turn.say("a")
                {wait}{sleep}(1000)
            except Exception:
                print("caught")
            finally:
                print(turn.cancel_cause)
        serve(handle, cleanup=1000)
    """)
    worker.begin()
    worker.read("message.delta")
    worker.send("turn.cancel", {"cause": "hook"})
    assert worker.read("turn.result")["cause"] == "hook"
    assert worker.stderr == "hook\n"


def test_a_handler_that_was_left_behind_reaches_no_later_turn(start: Start) -> None:
    worker = start("""
        turns = []
        async def handle(turn):
            turns.append(turn)
            if len(turns) == 2:
                for late in lambda: turns[0].say("late"), lambda: turns[0].state.set(1), turns[0].list_tasks:
                    try: await late()
                    except BaseException as error: await turn.say(type(error).__name__ + " ")
    """)
    worker.turn()
    assert worker.turn()["output"] == "CancelledError RuntimeError CancelledError "


def test_an_async_handler_may_hide_behind_a_lambda(start: Start) -> None:
    worker = start("async def say(turn, text): await turn.say(text)\nserve(lambda turn: say(turn, 'hi'))")
    assert worker.turn()["output"] == "hi"


def test_a_plain_handler_has_tools_tasks_and_approvals(start: Start) -> None:
    worker = start("""
        def double(number: int) -> int: return 2 * number
        def handle(turn):
            with turn.tool("outer", {"a": 1}) as call:
                call.result = "done"
            task = turn.spawn("reviewer", "Review.", token_budget=5)
            decision = turn.ask(Plan([PlanStep("a", "Read")]))
            return [turn.tools(double)[0](number=2), task.wait().error.code, decision.feedback, turn.next_steer()]
    """)
    worker.begin()
    spawn = worker.reply("task.spawn", result={"task_id": "t"})
    assert spawn == {"agent": "reviewer", "prompt": "Review.", "token_budget": 5}
    plan = worker.reply("approval.request", result={"action": "reject_plan", "feedback": "No."})
    assert plan == {"kind": "plan_approval", "steps": [{"id": "a", "description": "Read"}]}
    outcome = {"task_id": "t", "agent": "a", "status": "failed", "output": "", "error": {"code": "c", "message": "m"}}
    worker.reply("task.wait", result={"outcomes": [outcome], "pending": [], "delivered": []})
    worker.send("turn.steer", {"text": "More."})
    assert worker.read("turn.result")["value"] == [4, "c", "No.", "More."]
    assert [call["args"] for call in worker.payloads("tool.started")] == [{"a": 1}, {"number": 2}]
    assert [call["content"] for call in worker.payloads("tool.finished")] == ["done", 4]


def test_the_tools_follow_the_policy_and_the_roster(start: Start) -> None:
    worker = start("""
        def shell(): pass
        def cancel_task(): pass
        async def handle(turn):
            tools = {tool.__name__: tool for tool in turn.tools(shell, cancel_task)}
            schemas = {name: input_schema(tool)["required"] for name, tool in tools.items()}
            return [schemas, await tools["create_task"]("reviewer", "Review.", persona="A pirate")]
        serve(handle, without=["approve"])
    """)
    policy = {"denied_tools": ["shell", "cancel_task", "continue_task"], "disabled_tools": ["cancel_task"]}
    schemas, refusal = worker.turn(policy=policy, delegates=[{"name": "reviewer"}])["value"]
    assert schemas == {
        "cancel_task": [],
        "create_task": ["agent", "prompt"],
        "wait_for_task": [],
        "agent_task_list": [],
    }
    assert "takes no persona" in refusal
    assert worker.payloads("tool.finished")[0]["is_error"]


def test_the_outcomes_of_a_wait_that_was_given_up_are_not_acknowledged(start: Start) -> None:
    worker = start("""
        async def handle(turn):
            try: await asyncio.wait_for(turn.wait(), 0.01)
            except asyncio.TimeoutError: await turn.say("gave up")
            await turn.next_steer()
    """)
    worker.begin()
    worker.read("task.wait")
    request_id = worker.events[-1]["message_id"]
    worker.read("message.delta")
    outcomes = [{"task_id": "t", "agent": "a", "status": "succeeded", "output": ""}]
    worker.send("request.reply", {"request_id": request_id, "result": {"outcomes": outcomes}})
    worker.send("turn.steer", {"text": "End."})
    assert worker.read("turn.result")["status"] == "succeeded"
    assert worker.payloads("request.ack") == []


def test_a_policy_that_cannot_be_read_refuses_the_turn(start: Start) -> None:
    worker = start(EVALUATE)
    worker.begin(policy={"denied_tools": "shell"})
    assert worker.read("error")["reason"] == "invalid_payload"


@pytest.mark.parametrize(("define", "enter", "wait"), [("async def", "async with", "await "), ("def", "with", "")])
def test_model_calls_and_retries_are_reported(start: Start, define: str, enter: str, wait: str) -> None:
    worker = start(f"""
        class Busy(Exception):
            status_code = 429
        {define} handle(turn):
            try:
                {enter} turn.model_call("m", provider="p"):
                    raise Busy("Private")
            except Busy:
                {wait}turn.wait_to_retry("Slow down.", 0.001)
            {enter} turn.model_call():
                turn.add_usage(10, 5, cached_tokens=8, reasoning_tokens=None)
                turn.add_usage(1, 1)
            turn.add_usage(2, 2, reasoning_tokens=1)
    """)
    assert worker.turn()["usage"] == {"input_tokens": 13, "output_tokens": 8, "cached_tokens": 8, "reasoning_tokens": 1}
    _, first, second = worker.payloads("turn.started")
    assert (first["model"], first["provider"]) == ("m", "p")
    assert worker.payloads("turn.retrying") == [{"message": "Slow down.", "delay_ms": 1}]
    assert worker.payloads("model.finished") == [
        {"call_id": first["call_id"], "error_code": "429"},
        {"call_id": second["call_id"], "usage": {"input_tokens": 11, "output_tokens": 6, "cached_tokens": 8}},
        {"usage": {"input_tokens": 2, "output_tokens": 2, "reasoning_tokens": 1}},
    ]
