"""Makes the concurrent branches of a handler interleave in a resumed turn as they did the first time."""

import asyncio
import heapq
import itertools

from ._requests import resolve

# A branch needs a few rounds of the event loop to get from one step to the next, for example through a `gather`.
SETTLING_ROUNDS = 8


class StepOrder:
    """Lets the handler go on from one step at a time, in the order in which the steps are stored."""

    def __init__(self) -> None:
        self._waiting: list[tuple[float, int, asyncio.Future[None]]] = []
        self._arrivals = itertools.count()
        self.is_busy = False

    async def reach(self, position: float) -> None:
        """Returns when no branch waits for an earlier position."""
        loop = asyncio.get_running_loop()
        future = loop.create_future()
        heapq.heappush(self._waiting, (position, next(self._arrivals), future))
        if not self.is_busy:
            self.is_busy = True
            self._release_after(loop, SETTLING_ROUNDS)
        await future

    def _release_after(self, loop: asyncio.AbstractEventLoop, rounds: int) -> None:
        if rounds > 0:
            loop.call_soon(self._release_after, loop, rounds - 1)
            return
        resolve(heapq.heappop(self._waiting)[2], None)
        self.is_busy = bool(self._waiting)
        if self.is_busy:
            self._release_after(loop, SETTLING_ROUNDS)
