"""Turns a stream of bytes into messages."""

from codecs import BOM_UTF8
from typing import Any

from ._json import loads, nests_deeper

MAX_LINE_BYTES = 16 * 1024 * 1024
MAX_LINE_DEPTH = 256

# A message, or a sentence that says why a line is not one.
Frame = dict[str, Any] | str

_TOO_LONG = "A line has more than 16 MiB. It was dropped."
_TOO_DEEP = f"A line nests more than {MAX_LINE_DEPTH} objects and arrays. It was dropped."


class Framer:
    """Reads one stream. It never holds much more than one line of the greatest allowed length."""

    def __init__(self) -> None:
        self._held = bytearray()
        self._is_first_line = True
        self._is_dropping = False

    def push(self, data: bytes) -> list[Frame]:
        *lines, rest = data.split(b"\n")
        frames = [frame for line in lines if (frame := self._finish_line(line)) is not None]
        if rest and not self._is_dropping:
            self._held += rest
            if len(self._held) > MAX_LINE_BYTES + len(BOM_UTF8) + len(b"\r"):
                self._held.clear()
                self._is_dropping = True
                frames.append(_TOO_LONG)
        return frames

    def end(self) -> list[Frame]:
        """Reads a last line that has no LF."""
        return self.push(b"\n")

    def _finish_line(self, line: bytes) -> Frame | None:
        if self._held:
            line = bytes(self._held) + line
            self._held.clear()
        if self._is_first_line:
            self._is_first_line = False
            line = line.removeprefix(BOM_UTF8)
        if self._is_dropping:
            self._is_dropping = False
            return None
        return _decode(line.removesuffix(b"\r"))


def _decode(line: bytes) -> Frame | None:
    if len(line) > MAX_LINE_BYTES:
        return _TOO_LONG
    try:
        message = loads(line.decode())
    except UnicodeDecodeError:
        return "A line is not valid UTF-8."
    except RecursionError:
        return _TOO_DEEP
    except ValueError:
        return "A line is not valid JSON." if line.strip(b" \t\r") else None
    if len(line) > 2 * MAX_LINE_DEPTH and nests_deeper(message, MAX_LINE_DEPTH):
        return _TOO_DEEP
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        return "A line is not an object with a string as its type."
    if message.get("version") != 1 or message["version"] is True:
        return "A message is not of version 1, the only one that this worker speaks."
    if message.get("payload") is None:
        message["payload"] = {}
    return message
