"""The worker's side of the protocol: it admits turns, routes commands to them, and stops. It runs under the lock."""

import os
from collections.abc import Awaitable, Callable, Collection
from pathlib import Path
from typing import Any

from ._channels import Writer
from ._events import REPLAY_BYTES, Events
from ._framing import MAX_LINE_BYTES, Frame
from ._journal import Journal
from ._json import MAX_COUNT, ShapeError, dumps, from_json, utf8, without_none
from ._launch import Launch
from ._output import cut
from ._payloads import Ack, Attach, Cancel, Reply, Shutdown, Start, Steer
from ._reactor import Reactor
from ._running import RunningTurn, Worker
from ._secrets import Secrets
from ._state import StateStore
from ._steering import reject_steer

_ORIGINS = ("targeted", "session", "deadline", "process")
_CAUSES = ("user", "parent", "budget", "hook")
# Events repeat a command's id, and must still fit in a line.
_MAX_ID_LENGTH = 64 * 1024
_MAX_RESULT_BYTES = MAX_LINE_BYTES - 1024 * 1024
_PLAIN_START_FIELDS = frozenset({"prompt", "new_run", "settled"})


class Session:
    def __init__(
        self,
        reactor: Reactor,
        events: Events,
        launch: Launch,
        handler: Callable[[RunningTurn], Awaitable[object]],
        *,
        capabilities: Collection[str],
        cleanup: float,
    ) -> None:
        self.has_exited = False
        self._reactor = reactor
        self._events = events
        self._launch = launch
        self._lifetime_turns = launch.lifetime_turns
        self._run_turns = launch.current_run_turns
        self._turn: RunningTurn | None = None
        self._exit: dict[str, Any] | None = None
        secrets = Secrets.from_environment()
        state_dir = Path(launch.state_dir).absolute() if launch.state_dir else None
        self._journal = Journal(state_dir if "dedupe" in capabilities else None, secrets)
        self._worker = Worker(
            reactor=reactor,
            events=events,
            launch=launch,
            capabilities=capabilities,
            cleanup=cleanup,
            handler=handler,
            secrets=secrets,
            state_dir=state_dir,
            state=StateStore(state_dir, secrets),
            ended=self._end_turn,
        )

    def open(self, version: str | None, model: str | None) -> None:
        ready = {
            "lifetime_turns": self._lifetime_turns,
            "current_run_turns": self._run_turns,
            "max_turns": self._launch.max_turns,
            "capabilities": list(self._worker.capabilities),
            "replay_bytes": REPLAY_BYTES if self._events.replay else None,
            "version": version,
            "model": model,
            "cwd": os.getcwd(),
        }
        self._events.send("agent.ready", without_none(ready.items()))
        self._reactor.later(self._launch.heartbeat_ms / 1000, self._beat)

    def receive(self, frame: Frame, connection: Writer | None = None) -> None:
        if isinstance(frame, str):
            self._error(frame)
        elif not self.has_exited or frame["type"] == "agent.attach":
            try:
                self._obey(frame, connection)
            except ShapeError as error:
                self._error(f"In {frame['type']}, {str(error)[:1000]}.")

    def stop(self, reason: str, origin: str | None = None) -> None:
        if self._exit is not None:
            return
        self._exit = {"reason": reason, **({"origin": origin} if origin in _ORIGINS else {})}
        if self._turn is None:
            self._send_exit(self._exit)
        else:
            self._turn.cancel(None)

    def drained(self) -> None:
        if self._turn is not None:
            self._turn.notify()

    def reconnected(self) -> None:
        if self._turn is not None:
            self._turn.requests.send_again()

    def _obey(self, message: dict[str, Any], connection: Writer | None) -> None:
        payload = message["payload"]
        message_id = message.get("message_id")
        if not isinstance(message_id, str):
            message_id = ""
        elif len(message_id) > _MAX_ID_LENGTH:
            raise ShapeError(f"message_id has more than {_MAX_ID_LENGTH:,} characters")
        match message["type"]:
            case "turn.start":
                self._start(message_id, payload)
            case "turn.cancel":
                cause = from_json(Cancel, payload, "payload").cause
                if turn := self._turn_meant_by(message):
                    turn.cancel(cause if cause in _CAUSES else None)
            case "turn.steer" if "steer" in self._worker.capabilities:
                self._steer(message_id, payload, self._turn_meant_by(message))
            case "request.reply":
                reply = from_json(Reply, payload, "payload")
                if self._turn is not None:
                    self._turn.take_reply(reply)
            case "agent.ping":
                self._events.send("agent.heartbeat", {})
            case "agent.ack":
                self._events.acknowledge(from_json(Ack, payload, "payload").seq)
            case "agent.attach" if connection is not None:
                self._events.attach(connection, from_json(Attach, payload, "payload").after)
                self.drained()
            case "agent.attach":
                self._error("agent.attach needs the inbox transport.")
            case "agent.shutdown":
                self.stop("shutdown", from_json(Shutdown, payload, "payload").origin)
            case unknown:
                self._error(f"This worker doesn't know the command {dumps(unknown[:200])}.")

    def _turn_meant_by(self, message: dict[str, Any]) -> RunningTurn | None:
        turn = self._turn
        return turn if turn is not None and message.get("turn_id") in (None, turn.id) else None

    def _steer(self, steer_id: str, payload: Any, turn: RunningTurn | None) -> None:
        try:
            steer = from_json(Steer, payload, "payload")
        except ShapeError as error:
            reject_steer(self._events, steer_id, f"In turn.steer, {error}.")
            return
        if turn is None or turn.is_over:
            reject_steer(self._events, steer_id, "The turn that this steer is for is not running.")
        else:
            turn.steering.offer(steer_id, steer, is_waiting_for_tasks=turn.requests.has("task.wait"))
            turn.notify()

    def _start(self, command_id: str, payload: Any) -> None:
        can_resume = "resume" in self._worker.capabilities
        entry = self._journal.entries.get(command_id)
        is_resumable = can_resume and isinstance(payload, dict) and payload.get("resume") is not None
        if entry is not None and not (is_resumable and command_id in self._journal.inherited):
            if self._journal.is_durable:
                self._events.send("turn.duplicate", without_none(vars(entry).items()))
            return
        try:
            start = _read_start(payload)
            if start.attachments and "attachments" not in self._worker.capabilities:
                raise ShapeError("payload has attachments, which this worker doesn't take")
        except ShapeError as error:
            self._refuse(command_id, "invalid_payload", f"In turn.start, {str(error)[:1000]}.")
            return
        if self._turn is not None or self._exit is not None:
            self._refuse(command_id, "busy", "The worker is stopping." if self._exit else "A turn is running.")
            return

        if not can_resume:
            start.resume = None
        is_resumed = start.resume is not None and start.resume.count > 0
        turn_id = self._events.new_id()
        self._journal.forget(start.settled)
        problem = None
        try:
            self._journal.begin(command_id, turn_id)
        except OSError as error:
            problem = f"The worker can't record the prompt in its state directory, so it did not run it: {error}"
        turn = self._turn = RunningTurn(self._worker, turn_id, command_id, start)

        if not is_resumed and not start.new_run and 0 < self._launch.max_turns <= self._run_turns:
            message = f"The run has had its {self._launch.max_turns} turns. Start a new run."
            self._refuse(command_id, "max_turns", message)
            turn.end({"status": "failed", "error": {"code": "max_turns", "message": message}})
            return
        if not is_resumed:
            self._lifetime_turns = min(self._lifetime_turns + 1, MAX_COUNT)
            self._run_turns = 1 if start.new_run else min(self._run_turns + 1, MAX_COUNT)
        started = f'{{"command_id":{dumps(command_id)},"step":{self._lifetime_turns},{self._counters(turn_id)}}}'
        self._events.send_json("turn.started", started, turn_id)
        if problem is None:
            turn.begin()
        else:
            turn.end({"status": "failed", "error": {"code": "journal_failed", "message": problem}})

    def _end_turn(self, turn: RunningTurn, result: dict[str, Any]) -> None:
        text = _fit_in_line(result, self._launch.max_output_lines)
        self._journal.end(turn.command_id, result)
        self._turn = None
        self._events.send_json("turn.result", text, turn.id, more=True)
        if self._exit is None:
            self._events.send_json("agent.idle", f"{{{self._counters(turn.id)}}}", turn.id)
        else:
            self._send_exit(self._exit)

    def _counters(self, turn_id: str) -> str:
        return f'"turn_id":"{turn_id}","lifetime_turns":{self._lifetime_turns},"current_run_turns":{self._run_turns}'

    def _send_exit(self, payload: dict[str, Any]) -> None:
        self._events.send("agent.exited", payload)
        self.has_exited = True
        self._reactor.wake()

    def _beat(self) -> None:
        if self.has_exited:
            return
        if not self._events.is_congested:
            self._events.send("agent.heartbeat", {})
        self._reactor.later(self._launch.heartbeat_ms / 1000, self._beat)

    def _refuse(self, command_id: str, reason: str, message: str) -> None:
        self._error(message, code="turn_rejected", reason=reason, command_id=command_id)

    def _error(self, message: str, **fields: str) -> None:
        if not self.has_exited:
            self._events.send("error", {"message": message, **fields})


def _read_start(payload: Any) -> Start:
    # The general reader would take a fifth of a short turn's time, so the commonest start is checked by hand.
    if type(payload) is dict and payload.keys() <= _PLAIN_START_FIELDS:
        prompt, new_run, settled = payload.get("prompt"), payload.get("new_run", False), payload.get("settled", [])
        has_ids = type(settled) is list and all(type(item) is str for item in settled)
        if type(prompt) is str and prompt.strip() and type(new_run) is bool and has_ids:
            return Start(prompt=prompt, new_run=new_run, settled=settled)
    return from_json(Start, payload, "payload")


def _fit_in_line(result: dict[str, Any], max_lines: int) -> str:
    """Returns the result as JSON. Escapes can make an output too long for a line, which is then cut further."""
    text = dumps(result)
    while len(text) > _MAX_RESULT_BYTES // 6 and (size := len(utf8(text))) > _MAX_RESULT_BYTES:
        output = result["output"]
        result["output"] = cut(output, len(output.encode()) * _MAX_RESULT_BYTES // size - 1024, max_lines)
        text = dumps(result)
    return text
