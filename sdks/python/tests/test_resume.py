"""Turns that go on in another worker. The test plays the host, which keeps the steps."""

import json
from typing import Any

import pytest
from support import Json, Start, Worker

SERVE = "\n        serve(handle, resumable=True)"


class Host:
    def __init__(self, start: Start, **fields: Any) -> None:
        self._fields = fields
        self.steps: list[Any] = []
        self.request_ids: list[str] = []
        self._start = start
        self._usage: Json = {}
        self._count = 0

    def run(self, source: str, until: str = "turn.result", steer: str = "") -> Worker:
        """Starts or resumes the turn, and kills its worker at the event `until`."""
        worker: Worker = self._start(source + SERVE)
        resume = {"id": "turn-1", "count": self._count, "steps": len(self.steps), **self._usage}
        self._count += 1
        worker.begin("go", "one", resume=resume, **self._fields)
        if steer:
            worker.send("turn.steer", {"text": steer}, "steer-1")
        assert worker.process.stdout is not None
        for line in worker.process.stdout:
            worker.events.append(event := json.loads(line))
            if event["type"] in (until, "turn.result"):
                break
            if (result := self._answer(event)) is not None:
                worker.send("request.reply", {"request_id": event["message_id"], "result": result})
        worker.kill()
        return worker

    def _answer(self, event: Json) -> Json | None:
        payload = event["payload"]
        if event["type"] == "step.list":
            return {"steps": self.steps[payload["from"] :][:2]}
        if event["type"] == "step.save":
            assert payload["index"] == len(self.steps)
            self.steps.append(payload["value"])
            self._usage = {"usage": payload["usage"]} if "usage" in payload else {}
            return {}
        if event["type"] == "task.spawn":
            self.request_ids.append(event["message_id"])
            return {"task_id": f"task-{len(self.request_ids)}"}
        return None


def through_javascript(value: Any) -> Any:
    """Returns JSON as a host in JavaScript would write it back."""

    def number(text: str) -> float:
        return int(float(text)) if float(text).is_integer() else float(text)

    def record(pairs: list[tuple[str, Any]]) -> Json:
        return dict(sorted(pairs, key=lambda pair: not pair[0].isdigit()))

    return json.loads(json.dumps(value), parse_int=number, parse_float=number, object_pairs_hook=record)


def said(worker: Worker) -> str:
    return "".join(payload["delta"] for payload in worker.payloads("message.delta"))


def result(worker: Worker) -> Json:
    assert worker.payloads("turn.result"), worker.stderr
    return worker.payloads("turn.result")[0]


def test_a_resumed_turn_repeats_nothing_that_is_stored(start: Start) -> None:
    source = """
        import dataclasses
        @dataclasses.dataclass
        class Page:
            title: str
        class Missing(KeyError): pass
        def fetch(title) -> list[Page]:
            print("fetch")
            return [Page(title)]
        def look():
            print("look")
            raise Missing("a")
        async def handle(turn):
            turn.state.set(turn.state.get(0) + 1)
            await turn.say("one ")
            pages = await turn.step("fetch", fetch, "Home")
            turn.add_usage(3, 4)
            try: await turn.step("look", look)
            except Missing as error: await turn.say(f"{error} ")
            task = await turn.spawn("reviewer", "Review.")
            steer = await turn.next_steer()
            await turn.step("state", lambda: turn.state.set(turn.state.get() * 10))
            await turn.say("two")
            await turn.progress("Kill me.")
            await asyncio.sleep(0 if turn.resumes else 1000)
            return [pages[0].title, task.id, steer, turn.state.get()]"""
    host = Host(start)
    assert said(host.run(source, "turn.progress", steer="More.")) == "one 'a' two"
    second = host.run(source)
    assert result(second)["value"] == ["Home", "task-1", "More.", 10]
    assert result(second)["usage"] == {"input_tokens": 3, "output_tokens": 4}
    assert (said(second), second.stderr, len(host.request_ids)) == ("two", "fetch\nlook\n", 1)
    assert second.payloads("turn.steered") == [{"command_id": "steer-1"}]


def test_a_call_that_an_inner_step_has_stored_counts_once_and_one_that_is_made_again_twice(start: Start) -> None:
    source = """
        async def handle(turn):
            async def outer():
                turn.add_usage(100, 0)
                for _ in range(2):
                    turn.add_usage(0, await turn.step("call", lambda: 1))
                turn.add_usage(1000 * (turn.resumes + 1), 0)
                await turn.step("tool", lambda: None)
                await turn.progress("Again." if turn.resumes else "Kill me.")
                await asyncio.sleep(0 if turn.resumes else 1000)
            await turn.step("outer", outer)"""
    host = Host(start)
    host.run(source, "turn.progress")
    assert result(host.run(source))["usage"] == {"input_tokens": 3200, "output_tokens": 2}


def test_a_resumed_turn_gets_the_same_numbers_order_answer_and_tokens_left(start: Start) -> None:
    source = """
        async def handle(turn):
            def answer():
                turn.set_answer("42")
                turn.add_usage(20, 0)
                return {"b": [2**70 + 1, 1.0, -0.0, 2.5, True], "1": "\\0 5"}
            left = turn.tokens_left
            value = await turn.step("answer", answer)
            await turn.progress("Kill me.")
            await asyncio.sleep(0 if turn.resumes else 1000)
            return [repr(value), left, turn.tokens_left]"""
    host = Host(start, policy={"token_budget": 100})
    host.run(source, "turn.progress")
    host.steps = through_javascript(host.steps)
    expected = repr({"b": [2**70 + 1, 1.0, -0.0, 2.5, True], "1": "\0 5"})
    final = result(host.run(source))
    assert (final["value"], final["answer"]) == ([expected, 100, 80], "42")


def test_a_cut_off_step_that_says_something_else_keeps_the_text_of_its_inner_step(start: Start) -> None:
    source = """
        async def handle(turn):
            async def outer():
                await turn.say(f"[run {turn.resumes}]")
                await turn.step("inner", turn.say, "[inner]")
                await turn.progress("Again." if turn.resumes else "Kill me.")
                await asyncio.sleep(0 if turn.resumes else 1000)
            await turn.say("[before]")
            await turn.step("outer", outer)"""
    host = Host(start)
    assert [save.get("provisional") for save in host.run(source, "turn.progress").payloads("step.save")] == [True]
    second = host.run(source)
    assert said(second) == "[before][run 1][inner]"
    assert [save.get("provisional") for save in second.payloads("step.save")] == [None]


@pytest.mark.parametrize("at_most_once", [False, True])
def test_a_step_that_was_cut_off_runs_again_with_its_key_unless_it_may_not(start: Start, at_most_once: bool) -> None:
    source = f"""
        def handle(turn):
            def pay():
                print(turn.idempotency_key)
                turn.say("Paying. ")
                turn.step("inner", print, "inner")
                turn.progress("Kill me.")
                turn.sleep(0 if turn.resumes else 1000)
                turn.say("Paid.")
            turn.step("pay", pay, at_most_once={at_most_once})"""
    host = Host(start)
    key, _ = host.run(source, "turn.progress").stderr.split()
    second = host.run(source)
    if at_most_once:
        assert (result(second)["error"]["code"], second.stderr.split()) == ("step_interrupted", [key, "inner"])
    else:
        # The save of the inner step was provisional, so the text before it is sent again.
        assert (said(second), second.stderr.split()) == ("Paying. Paid.", [key, "inner", key])


def test_concurrent_branches_get_their_own_values_back(start: Start) -> None:
    source = """
        async def handle(turn):
            fast_is_done = asyncio.Event()
            async def branch(name):
                await turn.step("first", fast_is_done.wait if name == "slow" else fast_is_done.is_set)
                value = await turn.step("second", lambda: name)
                fast_is_done.set()
                return value
            values = await asyncio.gather(branch("slow"), branch("fast"))
            await turn.progress("Kill me.")
            await asyncio.sleep(0 if turn.resumes else 1000)
            return values"""
    host = Host(start)
    host.run(source, "turn.progress")
    assert result(host.run(source))["value"] == ["slow", "fast"]
    assert len(host.steps) == 4


@pytest.mark.parametrize("changed", ["await turn.step('other', print, 'ran')", "pass"])
def test_changed_code_fails_the_turn_whatever_it_catches(start: Start, changed: str) -> None:
    source = """
        async def handle(turn):
            try: {}
            except Exception: pass
            if not turn.resumes: await turn.progress("Kill me.")"""
    host = Host(start)
    host.run(source.format("await turn.step('fetch', int)"), "turn.progress")
    second = host.run(source.format(changed))
    assert (result(second)["error"]["code"], second.stderr) == ("step_mismatch", "")
    assert "'fetch'" in result(second)["error"]["message"]


def test_a_turn_that_only_waits_says_so_and_asks_again_under_the_same_id(start: Start) -> None:
    source = "\n        async def handle(turn): await turn.ask(Checkpoint())"
    host = Host(start)
    first, second = host.run(source, "turn.waiting"), host.run(source, "turn.waiting")
    assert first.payloads("turn.waiting") == [{"request_ids": [first.events[-2]["message_id"]]}]
    assert second.payloads("turn.waiting") == first.payloads("turn.waiting")


def test_a_value_that_would_come_back_changed_fails_with_the_name_of_its_step(start: Start) -> None:
    worker = start("async def handle(turn): await turn.step('load', lambda: eval(turn.prompt))")
    for value in "object()", "{1: 'a'}", "[Checkpoint()]", "'x' * 2**23":
        error = worker.turn(value)["error"]
        assert (error["code"], "'load'" in error["message"]) == ("invalid_step", True), value


def test_a_text_that_looks_like_a_mask_never_becomes_the_secret(start: Start) -> None:
    source = """
        async def handle(turn):
            page = await turn.step("fetch", lambda: "[secret:KEY] [secret::KEY]")
            turn.state.set(page)
            return [page, turn.state.get()]"""
    host = Host(start)
    for _ in "first", "resumed":
        assert host.run(source).payloads("turn.result")[0]["value"] == ["[secret:KEY] [secret::KEY]"] * 2
