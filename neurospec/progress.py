"""Progress of long work, on stderr."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

QUIET_SECONDS = 3  # work that ends sooner shows nothing


@contextmanager
def progress(what: str, total: float) -> Iterator[Callable[[float], object]]:
    """Yield a function to call with each amount of work done, out of `total`."""
    from tqdm import tqdm

    with tqdm(
        desc=what,
        total=total,
        delay=QUIET_SECONDS,
        mininterval=0.2 if sys.stderr.isatty() else 10,
        leave=False,
        bar_format="{desc}: {percentage:3.0f}%|{bar}| {elapsed} gone, about {remaining} left",
    ) as bar:
        yield bar.update
