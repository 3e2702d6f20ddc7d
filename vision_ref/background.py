"""Work that goes on beside a block of the program, and ends with it."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

_Item = TypeVar("_Item")


@contextmanager
def in_background(name: str, work: Callable[[threading.Event], None]) -> Iterator[None]:
    """`work` must return once the event that it is given is set."""
    done = threading.Event()
    thread = threading.Thread(target=work, args=(done,), name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


@contextmanager
def made_ahead(name: str, items: Iterable[_Item], count: int) -> Iterator[Iterator[_Item]]:
    """The same items, of which a thread makes the next `count` while the last are in use."""
    source = iter(items)

    def taken(pool: ThreadPoolExecutor) -> Iterator[_Item]:
        coming = pool.submit(list, islice(source, count))
        while made := coming.result():
            coming = pool.submit(list, islice(source, count))
            yield from made

    with ThreadPoolExecutor(1, name) as pool:
        yield taken(pool)
