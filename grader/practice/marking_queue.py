"""Marks together whatever arrives at the same time, as a batch costs little more than one answer."""

from collections import deque
from concurrent.futures import Future
from threading import Lock

from grader.exercise.variant import Variant
from grader.marking.marker import Marker, Typed
from grader.marking.marks import Mark


class MarkingQueue:
    """Whichever thread gets its turn marks for all that are waiting. One on its own never waits."""

    def __init__(self, marker: Marker) -> None:
        self._marker = marker
        self._waiting: deque[tuple[Variant, Typed, Future[list[Mark]]]] = deque()
        self._turn = Lock()

    def mark(self, variant: Variant, typed: Typed) -> list[Mark]:
        own = Future[list[Mark]]()
        self._waiting.append((variant, typed, own))
        with self._turn:
            if not own.done():
                self._mark_waiting()
        # Where a batch failed, each tries alone, so that the fault reaches only the one who caused it.
        return self._marker.mark([variant], [typed])[0] if own.cancelled() else own.result()

    def _mark_waiting(self) -> None:
        variants, typed, futures = zip(
            *(self._waiting.popleft() for _ in range(len(self._waiting))), strict=True
        )
        try:
            for future, marks in zip(futures, self._marker.mark(variants, typed), strict=True):
                future.set_result(marks)
        except Exception:
            for future in futures:
                future.cancel()
