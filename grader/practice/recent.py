"""A cache that holds a bounded weight, for values that differ widely in size."""

from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock
from typing import Generic, TypeVar

Value = TypeVar("Value")


class Recent(Generic[Value]):
    """The most recently used values. The newest is kept whatever it weighs. Safe across threads."""

    def __init__(self, capacity: float) -> None:
        self._capacity, self._weight = capacity, 0.0
        self._held: OrderedDict[Hashable, tuple[Value, float]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            if key not in self._held:
                return None
            self._held.move_to_end(key)
            return self._held[key][0]

    def put(self, key: Hashable, value: Value, weight: float = 1) -> Value:
        with self._lock:
            self._weight += weight - self._held.pop(key, (value, 0))[1]
            self._held[key] = value, weight
            while self._weight > self._capacity and len(self._held) > 1:
                self._weight -= self._held.popitem(last=False)[1][1]
        return value
