"""The text of a resumable turn, where its steps overlap.

A save normally settles all text before it, and a resumed turn doesn't send that again. But a step that has said
something and is still running may be cut off, and say something else the second time. So while there is such a step,
each save is provisional, and its entry has the text. A resumed turn sends that text again, without the part that a
cut-off step doesn't repeat, and the host drops what it already has.
"""

from collections import deque
from collections.abc import Callable
from itertools import groupby

# A piece of text, after the key of the step that has said it. The key is empty for text outside any step.
Piece = tuple[str, str]


class _EarlierRun:
    """What an earlier run of a cut-off step has said, how much of it is said again, and how much is sent again."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.repeated = 0
        self.sent = 0


class StepText:
    """Each method that returns a string returns the text to send now."""

    def __init__(self) -> None:
        self.length = 0
        """The length of what was sent since the last save."""
        self._sent: list[Piece] = []
        self._speaking: set[str] = set()
        # The earlier worker's provisional text that has not been sent again.
        self._backlog = deque[Piece]()
        self._cut_off: dict[str, _EarlierRun] = {}

    @property
    def is_provisional(self) -> bool:
        """Whether a step that is still running has said something."""
        return bool(self._speaking)

    def restore(self, pieces: list[Piece], is_stored: Callable[[str], bool]) -> str:
        for key, text in pieces:
            if key and not is_stored(key):
                self._cut_off.setdefault(key, _EarlierRun("")).text += text
        self._backlog = deque(pieces)
        return self._send_repeated()

    def say(self, key: str, text: str, comes_later: Callable[[str], bool]) -> str:
        """`comes_later` says whether a stored step has yet to be reached, so that its text must follow this one."""
        if key:
            self._speaking.add(key)
        if earlier := self._cut_off.get(key):
            known = earlier.text[earlier.repeated : earlier.repeated + len(text)]
            if text.startswith(known):
                earlier.repeated += len(known)
                text = text[len(known) :]
        return self.flush(comes_later) + self._send(key, text) if text else self._send_repeated()

    def end_step(self, key: str) -> None:
        self._speaking.discard(key)

    def flush(self, comes_later: Callable[[str], bool] = lambda _: False) -> str:
        """Stops waiting for the cut-off steps to repeat their text, and sends the rest of the backlog."""
        if not self._backlog:
            return ""
        sent = "".join(self._send_confirmed(key, text) for key, text in self._backlog if not comes_later(key))
        self._backlog = deque(piece for piece in self._backlog if comes_later(piece[0]))
        self._cut_off.clear()
        return sent

    def take_for_save(self) -> list[list[str]] | None:
        """Returns what was sent since the last save, if the next one is provisional."""
        sent, self._sent, self.length = self._sent, [], 0
        if not self.is_provisional:
            return None
        return [[key, "".join(text for _, text in pieces)] for key, pieces in groupby(sent, lambda piece: piece[0])]

    def _send_repeated(self) -> str:
        """Sends the backlog up to the first text that a cut-off step has not said again."""
        sent = []
        while self._backlog:
            key, text = self._backlog.popleft()
            sent.append(part := self._send_confirmed(key, text))
            if part != text:
                self._backlog.appendleft((key, text[len(part) :]))
                break
        return "".join(sent)

    def _send_confirmed(self, key: str, text: str) -> str:
        if earlier := self._cut_off.get(key):
            text = text[: earlier.repeated - earlier.sent]
            earlier.sent += len(text)
        return self._send(key, text)

    def _send(self, key: str, text: str) -> str:
        if text:
            self._sent.append((key, text))
            self.length += len(text)
        return text
