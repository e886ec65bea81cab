"""The connection to a scheduler, and tasks on it. Dask places the tasks, moves their data and redoes what is lost."""

from __future__ import annotations

import logging
import math
import socket
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import is_dataclass
from functools import partial
from importlib.metadata import version
from itertools import count
from typing import Any, TypeAlias
from uuid import uuid4

from dask.sizeof import sizeof
from distributed import Client, KilledWorker
from distributed.comm import CommClosedError
from distributed.comm.addressing import get_address_host_port, parse_address

from dcli import Context, DcliError, UsageError

Future: TypeAlias = Any

_CONNECT_SECONDS, _WORKER_SECONDS, _RECOUNT_SECONDS = 5, 60, 5
_SAME_INSTALL = "run pip install '.[dask]' in the same checkout of dcli on every machine"


class _Parcel:
    """Hides a value from Dask, which would search it for tasks and quote it in logs, and tells Dask its size."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __sizeof__(self) -> int:
        return _size(self.value)


def _size(value: Any) -> int:
    return sum(map(_size, vars(value).values())) if is_dataclass(value) else int(sizeof(value))


def _run(work: _Parcel, *inputs: _Parcel) -> _Parcel:
    return _Parcel(work.value(*(parcel.value for parcel in inputs)))


def _itself(value: Any) -> Any:
    return value


class Cluster:
    """Runs functions on the workers. Nothing is scattered, so Dask can always make a lost result again."""

    def __init__(self, client: Client, context: Context) -> None:
        self.client, self.context, self._turns = client, context, count()
        self._seats, self._counted = [""], -math.inf

    @property
    def seats(self) -> list[str]:
        """A worker's address for each of its threads. Workers come and go, so they are counted now and then."""
        if time.monotonic() > self._counted + _RECOUNT_SECONDS:
            threads = self.client.nthreads()
            seats = sorted((seat, worker) for worker in threads for seat in range(threads[worker]))
            self._seats, self._counted = [worker for _, worker in seats] or self._seats, time.monotonic()
        return self._seats

    def submit(self, function: Callable[..., Any], /, *inputs: Future, **constants: Any) -> Future:
        """Start ``function(*inputs, **constants)`` where its inputs are."""
        return self._submit(function, inputs, constants)

    def deal(self, function: Callable[..., Any], /, *inputs: Future, **constants: Any) -> Future:
        """Like `submit`, for work that is worth moving its inputs for. The workers are offered it in turn."""
        seats = self.seats
        seat = seats[next(self._turns) % len(seats)]
        return self._submit(function, inputs, constants, workers=[seat], allow_other_workers=True)

    def _submit(self, function: Callable[..., Any], inputs: Any, constants: dict[str, Any], **placing: Any) -> Future:
        key = f"{function.__name__.strip('_')}-{uuid4().hex}"
        return self.client.submit(_run, _Parcel(partial(function, **constants)), *inputs, key=key, **placing)

    def share(self, value: Any) -> Future:
        """Send a value once, for many tasks to take."""
        return self.submit(_itself, value=value)

    def result(self, future: Future) -> Any:
        try:
            return future.result().value
        except KilledWorker:
            raise DcliError("one task has killed several workers", hint="give them more memory") from None

    def results(self, futures: Iterable[Future]) -> Iterator[Any]:
        """Yield results in order, drawing on ``futures`` just fast enough to keep the workers busy."""
        running: deque[Future] = deque()
        for future in futures:
            running.append(future)
            if len(running) > 2 * len(self.seats):
                yield self.result(running.popleft())
        while running:
            yield self.result(running.popleft())


def _knock(address: str) -> None:
    """Refuse an address where nothing listens or nothing answers, which Dask would keep trying."""
    try:
        host, port = get_address_host_port(address)
        if not host or not 0 < port < 2**16:
            raise ValueError(address)
    except (ValueError, NotImplementedError):
        raise UsageError(f"{address!r} is no scheduler address", hint="write tcp://HOST:PORT") from None
    with socket.create_connection((host, port), _CONNECT_SECONDS) as connection:
        if parse_address(address)[0] == "tcp":  # A scheduler speaks first, and Dask would wait for that for ever.
            connection.settimeout(2 * _CONNECT_SECONDS)
            if not connection.recv(1):
                raise ConnectionError


def _connect(address: str) -> Client:
    try:
        _knock(address)
        return Client(address, timeout=2 * _CONNECT_SECONDS, set_as_default=False)
    except OSError as error:
        raise DcliError(
            f"cannot reach a Dask scheduler at {address}: {error.strerror or 'no answer'}",
            hint="check the address, and that `dask scheduler` is running there",
        ) from None


def _check_workers(client: Client, address: str, context: Context) -> None:
    if not client.nthreads():
        context.note(f"waiting for a worker to join {address}")
        try:
            client.wait_for_workers(1, _WORKER_SECONDS)
        except TimeoutError:
            raise DcliError(f"the scheduler at {address} has no workers", hint=f"run `dask worker {address}`") from None
    ours, ask = version("dcli-toolkit"), partial(version, "dcli-toolkit")
    found = client.run(ask, on_error="return")
    try:
        found[address] = client.run_on_scheduler(ask)
    except ImportError as error:
        found[address] = error
    for process, theirs in found.items():
        if isinstance(theirs, str | ImportError) and theirs != ours:  # Any other answer is from a worker that died.
            raise DcliError(f"{process} does not have dcli-toolkit {ours}", hint=_SAME_INSTALL)
    if True in client.run(_spills, on_error="ignore").values():
        context.note("workers may write rows to disk when short of memory, unless started with --memory-limit 0")


def _spills(dask_worker: Any) -> bool:
    return hasattr(dask_worker.data, "spilled_total")


@contextmanager
def _hushed() -> Iterator[None]:
    levels = {logger: logger.level for logger in map(logging.getLogger, ("distributed", "distributed.client"))}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="distributed")
            yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


@contextmanager
def connected(address: str, context: Context) -> Iterator[Cluster]:
    """Yield the cluster behind a scheduler. Leaving drops all that the workers hold for us, spilled or not."""
    with _hushed():
        client = _connect(address)
        try:
            _check_workers(client, address, context)
            yield Cluster(client, context)
        except Exception as error:
            if isinstance(error, CancelledError | CommClosedError) or client.status != "running":
                raise DcliError(f"lost the scheduler at {address}", hint="see its log, and run again") from None
            raise
        finally:
            client.close()
