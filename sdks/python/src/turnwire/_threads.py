"""Calls the user's functions, whether they are async or plain."""

import asyncio
import contextvars
import functools
import inspect
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

# The event loop's own pool is small, so a few handlers that never return would keep all later ones from starting.
_pool = ThreadPoolExecutor(max_workers=4096, thread_name_prefix="turnwire")


def is_async(function: Callable[..., object]) -> bool:
    return inspect.iscoroutinefunction(function) or inspect.iscoroutinefunction(type(function).__call__)


async def in_thread(function: Callable[[], object]) -> Any:
    """A thread can't be interrupted, so a cancellation takes effect when the function has returned."""
    future = asyncio.get_running_loop().run_in_executor(_pool, contextvars.copy_context().run, _capture, function)
    try:
        value, error = await asyncio.shield(future)
    except asyncio.CancelledError:
        await asyncio.wait([future])
        raise
    if error is not None:
        raise error
    return value


def _capture(function: Callable[[], object]) -> tuple[object, BaseException | None]:
    # A future can't hold every exception: a StopIteration would leave it pending for ever.
    try:
        return function(), None
    except BaseException as error:
        return None, error


async def call(function: Callable[..., object], /, *args: object, **kwargs: object) -> Any:
    """Awaits an async function, and runs a plain one in a thread."""
    bound = functools.partial(function, *args, **kwargs)
    value = bound() if is_async(function) else await in_thread(bound)
    return await value if inspect.isawaitable(value) else value
