"""The one JSON value that an agent keeps between turns."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ._files import replace_file
from ._json import dumps, loads, to_json, utf8
from ._secrets import Secrets

_HEADER = {"format": "turnwire-state", "version": 1}
_MAX_BYTES = 16 * 1024 * 1024


class StateStore:
    """Keeps the value for the whole worker: in a file if there is a state directory, and otherwise in memory."""

    def __init__(self, folder: Path | None, secrets: Secrets) -> None:
        self.lock = threading.Lock()
        self._path = None if folder is None else folder / "turnwire-state.json"
        self._secrets = secrets
        self._text = "null"

    def read(self) -> Any:
        if self._path is None:
            return loads(self._text)
        try:
            stored = loads(self._path.read_text("utf-8"))
        except FileNotFoundError:
            return None
        except ValueError:
            stored = None
        if not isinstance(stored, dict) or any(stored.get(key) != value for key, value in _HEADER.items()):
            raise ValueError(f"{self._path} is damaged, or from a newer turnwire.")
        return self._secrets.unmask_json(stored.get("value"))

    def write(self, value: Any) -> None:
        if self._path is None:
            self._text = dumps(value)
        else:
            replace_file(self._path, utf8(dumps({**_HEADER, "value": self._secrets.mask_json(value)})))


class State:
    """One JSON value that the agent keeps between turns. With a state directory, it survives a restart."""

    def __init__(self, store: StateStore, has_ended: Callable[[], bool]) -> None:
        self._store = store
        self._has_ended = has_ended

    def get(self, default: Any = None) -> Any:
        """Returns a copy of the value, or `default` if there is none."""
        value = self._store.read()
        return default if value is None else value

    def set(self, value: object) -> None:
        """Stores the value as JSON, and returns once it is on the disk. If this raises, the old value stays."""
        try:
            copy = to_json(value, _MAX_BYTES)
        except ValueError as error:
            raise ValueError(f"The state {error}. Keep it in files of your own under turn.state_dir.") from None
        with self._store.lock:
            # A handler that was left behind must not overwrite what a later turn has stored.
            if self._has_ended():
                raise RuntimeError("turn.state.set was called after the turn had ended.")
            self._store.write(copy)
