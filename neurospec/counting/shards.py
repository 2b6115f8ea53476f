"""Independent pieces of a search, and where they run."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Set
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from neurospec.counting import store

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future


@dataclass(frozen=True)
class Shard:
    function: Callable[..., bytes]
    arguments: tuple[Any, ...]
    work: float

    @property
    def key(self) -> str:
        return f"{self.function.__name__}{self.arguments!r}"


@dataclass(frozen=True)
class Runner:
    """By default, in the calling thread and with nothing stored."""

    executor: Executor | None = None
    stored: bool = False
    advance: Callable[[float], object] = lambda work: None
    agreed: Set[Hashable] | None = None  # the parts of the work that may be done; None allows any
    kept: list[str] = field(default_factory=list)

    def run(self, shards: list[Shard]) -> Iterator[bytes]:
        """Each result, in order."""
        futures: dict[int, Future[bytes]] = {}
        try:
            for i, shard in enumerate(shards):
                if self.executor and not (self.stored and store.get(shard.key) is not None):
                    futures[i] = self.executor.submit(shard.function, *shard.arguments)
            for i, shard in enumerate(shards):
                result = store.get(shard.key) if self.stored else None
                if result is None:
                    result = futures[i].result() if i in futures else shard.function(*shard.arguments)
                    if self.stored:
                        store.put(shard.key, result)
                if i in futures:
                    futures.pop(i).cancel()  # still wanted only if no other process got there first
                self.kept.append(shard.key)
                self.advance(shard.work)
                yield result
        finally:
            for future in futures.values():
                future.cancel()

    def tidy(self) -> None:
        """Drop the stored shards, once their sum is stored."""
        while self.stored and self.kept:
            store.discard(self.kept.pop())
