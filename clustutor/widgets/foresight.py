"""Someone who has moved one notch will probably move another, so make that picture in the pause."""

import asyncio
import time
from collections.abc import Callable, Hashable
from contextlib import suppress

from ..core.checks import InputError
from .showing import Showing

PAUSE = 0.04  # seconds without a request. A drag leaves none, so guessing never slows one.
SLOW = 0.15  # a wrong guess that took longer would be felt


class Foresight:
    def __init__(self) -> None:
        self.ready: dict[Hashable, Showing] = {}
        self.timer: asyncio.TimerHandle | None = None

    def follow(
        self, start: Showing, move: Callable[..., Showing], to: Hashable, then: Hashable
    ) -> Showing:
        """move(start, to), with its picture. If a pause follows, the move on to `then` is made."""
        began = time.perf_counter()
        showing = self.ready.get((start, to)) or move(start, to)
        self.forget()

        def guess() -> None:
            with suppress(InputError):  # it is reported if the user does go there
                ahead = move(showing, then)
                if ahead.view:
                    self.ready = {(showing, then): ahead}

        if showing.view and time.perf_counter() - began < SLOW:
            with suppress(RuntimeError):  # outside a kernel there is no loop, and no pause
                self.timer = asyncio.get_running_loop().call_later(PAUSE, guess)
        return showing

    def forget(self) -> None:
        self.ready = {}
        if self.timer:
            self.timer.cancel()
