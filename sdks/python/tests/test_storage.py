"""The journal and the state, across restarts."""

import base64
from pathlib import Path
from urllib.parse import quote

from support import SECRET, Start

from turnwire import Secrets

REMEMBER = """
    async def handle(turn):
        turn.state.set([*turn.state.get([]), turn.prompt])
        return " ".join(turn.state.get())
"""
JOURNAL = "state/turnwire-python-journal.jsonl"


def test_state_and_results_survive_a_kill_with_no_secret_on_the_disk(start: Start, tmp_path: Path) -> None:
    first = start(REMEMBER, max_output_bytes=75)
    result = first.turn(f"{SECRET} {SECRET} {SECRET}", "one")
    assert result["output"].endswith(f"{SECRET[:24]}...[output truncated]")
    first.kill()
    assert [path.name for path in (tmp_path / "state").iterdir() if SECRET[:12] in path.read_text()] == []

    second = start(REMEMBER)
    second.begin("again", "one")
    assert second.read("turn.duplicate")["result"] == result
    assert second.turn("b")["output"] == f"{SECRET} {SECRET} {SECRET} b"


def test_an_encoded_secret_is_masked_and_restored() -> None:
    secrets = Secrets({"KEY": SECRET, "SHORT": "true"})
    text = f"true {quote(SECRET)} {base64.b64encode(b'user:' + SECRET.encode() + b'!').decode()}"
    assert secrets.mask(text).startswith("true [secret:KEY:url-path] dXNlcjp[secret:KEY:base64-2]")
    assert secrets.unmask(secrets.mask(text)) == text


def test_a_cut_last_line_is_dropped_and_other_damage_stops_the_worker(start: Start, tmp_path: Path) -> None:
    first = start(REMEMBER)
    first.turn("a", "one")
    first.kill()
    journal = tmp_path / JOURNAL
    journal.write_bytes(journal.read_bytes()[:-5])
    second = start(REMEMBER)
    second.begin("a", "one")
    assert second.read("turn.duplicate")["result"]["error"]["code"] == "worker_lost"
    second.turn("b")
    second.kill()

    journal.write_bytes(journal.read_bytes().replace(b'"turn_id"', b"?", 1))
    third = start(REMEMBER)
    assert third.process.wait() == 2
    assert "is damaged" in third.stderr


def test_a_turn_that_cannot_be_recorded_does_not_run(start: Start, tmp_path: Path) -> None:
    (tmp_path / "state").touch()
    worker = start("async def handle(turn): return 'ran'")
    result = worker.turn()
    assert (result["error"]["code"], result["output"]) == ("journal_failed", "")
    (tmp_path / "state").unlink()
    assert worker.turn()["output"] == "ran"


def test_settled_turns_leave_the_journal(start: Start, tmp_path: Path) -> None:
    worker = start("async def handle(turn): return 'x' * 400_000")
    for number in range(12):
        worker.turn("go", f"turn-{number}", settled=[f"turn-{number - 1}"])
    assert (tmp_path / JOURNAL).stat().st_size < 2_000_000
