"""The steers that wait for a running turn to take them."""

from ._events import Events
from ._payloads import Steer

_MAX_WAITING = 1000
_MAX_WAITING_CHARACTERS = 32 * 1024 * 1024
_MAX_PER_TURN = 100_000


def reject_steer(events: Events, steer_id: str, message: str) -> None:
    events.send("error", {"message": message, "code": "steer_rejected", "command_id": steer_id})


class Steering:
    def __init__(self, events: Events, turn_id: str) -> None:
        self.waiting: dict[str, Steer] = {}
        self._events = events
        self._turn_id = turn_id
        self._taken: set[str] = set()

    def offer(self, steer_id: str, steer: Steer, *, is_waiting_for_tasks: bool) -> None:
        if steer_id in self.waiting or steer_id in self._taken:
            return
        characters = len(steer.text) + sum(len(other.text) for other in self.waiting.values())
        is_full = len(self.waiting) >= _MAX_WAITING or characters > _MAX_WAITING_CHARACTERS
        if not steer_id:
            reject_steer(self._events, steer_id, "A steer needs a message_id.")
        elif is_full or len(self._taken) >= _MAX_PER_TURN:
            reject_steer(self._events, steer_id, "The turn has too many steers.")
        else:
            self.waiting[steer_id] = steer
            if is_waiting_for_tasks:
                self.withdraw_notices()

    def confirm(self, steer_id: str) -> None:
        """Tells the host that the turn has taken this steer, here or in an earlier worker."""
        self.waiting.pop(steer_id, None)
        self._taken.add(steer_id)
        self._events.send("turn.steered", {"command_id": steer_id}, self._turn_id)

    def withdraw_notices(self) -> None:
        for steer_id in [steer_id for steer_id, steer in self.waiting.items() if steer.outcomes is not None]:
            del self.waiting[steer_id]
            reject_steer(self._events, steer_id, "The turn is waiting for its tasks, and gets their outcomes that way.")

    def close(self) -> None:
        for steer_id in self.waiting:
            reject_steer(self._events, steer_id, "The turn ended without taking this steer.")
        self.waiting.clear()
