"""Holding off Python's cycle collector while many rows of cells are made.

Each row is a new list, and the collector searches for cycles after every few hundred of those. With
it running, REGRESID on 100,000 rows takes 1.9 times as long. Rows of cells hold no cycles.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
