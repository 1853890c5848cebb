"""A turn's text, and how it is cut to the launch's limits."""

MARKER = "...[output truncated]"
MAX_SUMMARY_BYTES = 4096


def well_formed(text: str) -> str:
    """Joins the halves of surrogate pairs, and replaces each lone surrogate with U+FFFD."""
    return text if text.isascii() else text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def first_bytes(text: str, limit: int) -> str:
    """Returns the longest start of the text that has at most `limit` bytes of UTF-8."""
    if text.isascii():
        return text[:limit]
    return well_formed(text[: limit + 1]).encode()[:limit].decode(errors="ignore")


def summary_of(text: str) -> str:
    line, end, _ = text[: MAX_SUMMARY_BYTES + 2].partition("\n")
    return first_bytes(line.removesuffix("\r") if end else line, MAX_SUMMARY_BYTES)


def cut(text: str, max_bytes: int, max_lines: int) -> str:
    """Returns a well-formed text if it is within both limits, and otherwise its start and the marker."""
    has_too_many_lines = text.count("\n", 0, -1) >= max_lines
    if not has_too_many_lines and len(text.encode()) <= max_bytes:
        return text
    if has_too_many_lines:
        text = "\n".join(text.split("\n", max_lines)[:max_lines])
    marker = MARKER if max_bytes >= len(MARKER) else ""
    return first_bytes(text, max_bytes - len(marker)) + marker


class Output:
    """Keeps just enough of a text for its summary, and to tell whether it has more than `max_bytes`."""

    def __init__(self, max_bytes: int) -> None:
        self._pieces: list[str] = []
        self._room = max(max_bytes, MAX_SUMMARY_BYTES) + 2

    def add(self, text: str) -> None:
        if self._room > 0:
            self._pieces.append(text[: self._room])
            self._room -= len(text)

    def text(self) -> str:
        return well_formed("".join(self._pieces))
