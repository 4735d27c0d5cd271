"""Sharing the rows of a large table among a few threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

THREADS = min(os.cpu_count() or 1, 4)
CELLS = 150_000  # in a part, so that it stays in the cache
Outcome = TypeVar("Outcome")


def in_parts(work: Callable[[slice], Outcome], count: int, width: int) -> list[Outcome]:
    """work(part) for each part of `count` rows, each of which fills `width` cells."""
    step = max(1, CELLS // max(width, 1))
    parts = [slice(start, start + step) for start in range(0, max(count, 1), step)]
    if len(parts) < 4:
        return [work(part) for part in parts]

    def share(thread: int) -> list[Outcome]:
        own = parts[len(parts) * thread // THREADS : len(parts) * (thread + 1) // THREADS]
        return [work(part) for part in own]

    with ThreadPoolExecutor(THREADS - 1 or 1) as pool:
        others = [pool.submit(share, thread) for thread in range(1, THREADS)]
        return share(0) + [outcome for other in others for outcome in other.result()]
