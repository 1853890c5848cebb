from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from support import Start, Worker


@pytest.fixture
def start(tmp_path: Path) -> Iterator[Start]:
    """Starts workers, and kills those that are left when the test ends."""
    workers: list[Worker] = []

    def start_worker(source: str, **launch: Any) -> Worker:
        workers.append(Worker(source, tmp_path, launch))
        return workers[-1]

    yield start_worker
    for worker in workers:
        worker.kill()
