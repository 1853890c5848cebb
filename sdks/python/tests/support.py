"""A host for the tests, which talks to a real worker process."""

import itertools
import json
import os
import subprocess
import sys
import textwrap
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

SDK = Path(__file__).parent.parent
PROTOCOL = SDK.parent.parent / "packages/protocol"
PRELUDE = "import asyncio, os, subprocess, sys, threading, time\nfrom turnwire import *\n"
SECRET = "sk-test/0123456789 abcdefghij"
# Tests wait for events, so this limit only ends one that hangs.
PATIENCE_SECONDS = 120

Json = dict[str, Any]
_ids = itertools.count(1)


class Worker:
    def __init__(self, source: str, folder: Path, launch: Json) -> None:
        self.events: list[Json] = []
        self._stderr = folder / "stderr.txt"
        program = PRELUDE + textwrap.dedent(source)
        if "serve(" not in program and "serve_async(" not in program:
            program += "\nserve(handle)\n"
        env = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(SDK / "src"),
            "TURNWIRE_LAUNCH": json.dumps({"state_dir": str(folder / "state"), **launch}),
            "TURNWIRE_SECRETS": "KEY",
            "KEY": SECRET,
        }
        with self._stderr.open("ab") as stderr:
            pipe = subprocess.PIPE
            command = [sys.executable, "-c", program]
            self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=stderr, env=env, cwd=folder)
        self._watchdog = threading.Timer(PATIENCE_SECONDS, self.process.kill)
        self._watchdog.start()

    @property
    def stderr(self) -> str:
        return self._stderr.read_text()

    def send(self, kind: str, payload: Json | None = None, message_id: str = "") -> None:
        message = {"version": 1, "type": kind, "message_id": message_id or f"c{next(_ids)}", "payload": payload}
        assert self.process.stdin is not None
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def read(self, kind: str) -> Json:
        """Returns the payload of the next event of this type. Every line up to it must be a message."""
        assert self.process.stdout is not None
        for line in self.process.stdout:
            self.events.append(json.loads(line))
            if self.events[-1]["type"] == kind:
                payload: Json = self.events[-1]["payload"]
                return payload
        raise AssertionError(f"The worker ended before {kind}: {self.stderr}")

    def payloads(self, kind: str) -> list[Json]:
        return [event["payload"] for event in self.events if event["type"] == kind]

    def reply(self, kind: str, **fields: Any) -> Json:
        """Answers the next request of this type, and returns its payload."""
        payload = self.read(kind)
        self.send("request.reply", {"request_id": self.events[-1]["message_id"], **fields})
        return payload

    def begin(self, prompt: str = "go", command_id: str = "", **fields: Any) -> None:
        self.send("turn.start", {"prompt": prompt, **fields}, command_id)

    def turn(self, prompt: str = "go", command_id: str = "", **fields: Any) -> Json:
        self.begin(prompt, command_id, **fields)
        return self.read("turn.result")

    def shut_down(self) -> None:
        self.send("agent.shutdown")
        assert self.read("agent.exited") == {"reason": "shutdown"}
        assert self.process.wait() == 0

    def kill(self) -> None:
        self._watchdog.cancel()
        self.process.kill()
        self.process.communicate()


Start = Callable[..., Worker]
