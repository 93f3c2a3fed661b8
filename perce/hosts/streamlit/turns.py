"""Heavy work takes turns, so that a class shares the cores and the memory. Light work passes."""

import os
import threading
from bisect import insort
from collections.abc import Callable
from time import perf_counter, thread_time

from perce.learn.progress import MAY_PAUSE

SLOTS = max(1, (os.cpu_count() or 2) // 2)
LIGHT, LIGHT_IN_A_CROWD = 0.15, 0.04
"""Seconds of one thread's own work. In a crowd, the clock would call everything heavy."""
LIGHT_ON_THE_CLOCK = 1.5
"""For work that other threads do."""
FIRST_TURN, LATER_TURN = 0.2, 1.0
"""Seconds. After a turn, the work goes behind all that have had no more turns than it has."""

working: set[Turn] = set()
queue: list[Turn] = []
changed = threading.Condition()


class Turn:
    """One piece of work, for a `with` block."""

    def __init__(self, optional: bool = False) -> None:
        """Optional work, such as looking for remedies, goes behind all the rest."""
        self._optional, self._turns = optional, 0

    def __enter__(self) -> Turn:
        self._own, self._began = thread_time(), perf_counter()
        return self

    def wait_if_heavy(self, waiting: Callable[[int], object]) -> None:
        own, clock = thread_time() - self._own, perf_counter() - self._began
        if self._turns:
            due = clock > (FIRST_TURN if self._turns == 1 else LATER_TURN)
        else:
            due = own > (LIGHT_IN_A_CROWD if queue else LIGHT) or clock > LIGHT_ON_THE_CLOCK
        if due and MAY_PAUSE.get():
            self.wait(waiting)

    def wait(self, waiting: Callable[[int], object]) -> None:
        """`waiting` is told now and then how many are ahead. It may raise, to leave the queue."""
        with changed:
            self._leave()
            self._turns += 1
            insort(queue, self, key=lambda turn: (turn._optional, turn._turns))
        while True:
            with changed:
                if changed.wait_for(lambda: queue.index(self) + len(working) < SLOTS, timeout=0.4):
                    queue.remove(self)
                    working.add(self)
                    self._began = perf_counter()
                    return
                ahead = queue.index(self) + len(working)
            waiting(ahead)

    def _leave(self) -> None:
        with changed:
            working.discard(self)
            if self in queue:
                queue.remove(self)
            changed.notify_all()

    def __exit__(self, *error: object) -> None:
        if self._turns:
            self._leave()
