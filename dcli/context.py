"""The settings of a run, and its way to show progress."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypedDict, TypeVar

from dcli.options import Option, validate

if TYPE_CHECKING:
    from dcli.cache import Cache
    from dcli.data import Ints
    from dcli.links import Links

T = TypeVar("T")


def _quotas(root: Path) -> Iterator[int]:
    """Yield the CPU quota, rounded up, of each control group that this process is in."""
    groups = {Path("/")}
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            own = Path(line.split(":", 2)[-1])
            groups |= {own, *own.parents}
    for group in groups:
        for folder, files in (("", ["cpu.max"]), ("cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"])):
            with suppress(OSError, ValueError):  # No such controller, or the quota is "max".
                place = root / "sys/fs/cgroup" / folder / group.relative_to("/")
                quota, period = map(int, " ".join((place / name).read_text() for name in files).split())
                if quota > 0:
                    yield math.ceil(quota / period)


def available_cpus(root: Path = Path("/")) -> int:
    """Count the CPUs that this process may use, within its affinity and its container's quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([count, *_quotas(root)])


class RunOptions(TypedDict, total=False):
    """The fields of `Run`, as keywords of the Python API."""

    seed: int
    jobs: int
    device: str
    quiet: bool


@dataclass(frozen=True)
class Run:
    """The flags that every computing command shares."""

    seed: Annotated[int, Option("Seed of every random choice.", at_least=0, below=2**31)] = 0
    jobs: Annotated[int, Option("Threads to use; 0 is every CPU available.", at_least=0)] = 0
    device: Annotated[str, Option("Where networks run: auto, cpu, cuda, cuda:N or mps.")] = "auto"
    quiet: Annotated[bool, Option("Show no progress and no summary.")] = False


@dataclass(frozen=True)
class Context(Run):
    """What a plugin knows besides its data. ``jobs`` is always a positive count here."""

    k: int | None = None
    links: Links | None = None
    start: Ints | None = field(default=None, repr=False)
    cache: Cache | None = None

    def __post_init__(self) -> None:
        validate(self, Run)
        object.__setattr__(self, "jobs", self.jobs or available_cpus())

    def progress(self, steps: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
        """Iterate over ``steps``, with a progress bar if stderr is a terminal."""
        if self.quiet or not sys.stderr.isatty():
            yield from steps
            return
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            yield from bar.track(steps, total=total, description=description)

    def note(self, message: str) -> None:
        """Tell the user something on stderr, unless the run is quiet."""
        if not self.quiet:
            print(message, file=sys.stderr)
