"""A Ray cluster as a source of nodes: one actor on each machine, which runs a Node there.

Only orders and counts cross the network. Pictures go straight to storage that all nodes share.
"""

import logging
import math
import os
import pickle
import signal
import socket
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import ray
from ray._private.state import available_resources_per_node
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from synthgen.dataset.header import require_same_recipe
from synthgen.dataset.layout import StoredDataset
from synthgen.errors import SynthgenError
from synthgen.farm.crew import NodeLost
from synthgen.farm.inputs import prepare
from synthgen.farm.machine import Machine, require_software
from synthgen.farm.node import Node, Order
from synthgen.farm.process import TaskFailed, last_words

log = logging.getLogger(__name__)

_OBJECT_STORE_BYTES = 80 * 2**20  # about the least that Ray accepts
_FALSE_STARTS = 3  # after which a node that keeps losing its actor is left out
_SPARE_THREADS = 2
_CLOSING_S = 3
_QUIET_S = 15  # before saying that there is no node


def check_address(address: str) -> None:
    """Ray itself would keep trying a wrong one for minutes."""
    if address in ("local", "auto"):
        return
    host, _, port = address.rpartition(":")
    if "//" in host or not (host and port.isdecimal() and int(port) < 2**16):
        raise SynthgenError(
            f"--ray takes the head's HOST:PORT, auto or local, not {address!r}. "
            "Run synthgen on one of the cluster's nodes."
        )
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
    except (OSError, UnicodeError) as error:
        raise SynthgenError(f"No Ray cluster answers at {address}: {error}") from None


@contextmanager
def on_loopback() -> Iterator[None]:
    """A cluster that is started within listens on loopback only, and contacts no other host."""
    settings = {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # which holds on Linux too
        "RAY_worker_niceness": "0",  # as local workers have; Ray's 15 starves on a busy machine
    }
    with (
        patch.dict(os.environ, settings),
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),  # read at import
        # Ray starts this server even with the dashboard and usage statistics off, and it then asks
        # three clouds' metadata addresses where it is. No setting prevents that, and nothing here
        # needs the server. A Ray that lacks these names fails here, before it starts anything.
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


@contextmanager
def cluster(address: str, order: Order) -> Iterator[Callable[[], list["RayNode"]]]:
    """Gives a function for the nodes that have become free. A caller's own connection is kept."""
    with ExitStack() as stack:
        if not ray.is_initialized():
            options: dict[str, Any] = {}
            if address == "local":
                stack.enter_context(on_loopback())
                options = {
                    "num_cpus": len(Machine.here().cores),
                    "object_store_memory": _OBJECT_STORE_BYTES,
                    "include_dashboard": False,
                    "resources": {"TPU": 0},  # or Ray asks a metadata address about any it finds
                }
            stack.callback(ray.shutdown)
            _connect(address, options)
        yield _Roster(order).arrivals


def _connect(address: str, options: dict[str, Any]) -> None:
    on_sigterm = signal.getsignal(signal.SIGTERM)
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False, **options)
    except (ConnectionError, RuntimeError, RayError) as error:
        raise SynthgenError(f"Ray cannot connect to {address}: {error}") from None
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, on_sigterm)  # Ray has put in its own.


class _Roster:
    def __init__(self, order: Order) -> None:
        self._order = order
        self._nodes: dict[str, RayNode] = {}
        self._false_starts: Counter[str] = Counter()
        self._last_served = time.monotonic()

    def arrivals(self) -> list["RayNode"]:
        try:
            names = {node["NodeID"]: node["NodeManagerHostname"] for node in ray.nodes()}
            free = available_resources_per_node()
        except RayError as error:
            raise SynthgenError(f"The Ray cluster has gone: {last_words(error)}") from None
        for key, node in list(self._nodes.items()):
            if node.is_lost:
                self._false_starts[key] = 0 if node.has_rendered else self._false_starts[key] + 1
                del self._nodes[key]
        usable = {
            key: resources
            for key, resources in free.items()
            if key in names and key not in self._nodes and resources.get("CPU", 0) >= 1
        }
        cpus = sum(resources["CPU"] for resources in usable.values())
        new = []
        for key, resources in usable.items():
            # With few shots, each node runs few workers on many cores.
            order = replace(
                self._order, shots=math.ceil(self._order.shots * resources["CPU"] / cpus)
            )
            unfit = self._false_starts[key] >= _FALSE_STARTS
            self._nodes[key] = RayNode(key, f"{names[key]} ({key[:8]})", resources, order, unfit)
            new.append(self._nodes[key])
        self._report_idleness()
        return new

    def _report_idleness(self) -> None:
        if any(not node.is_closed for node in self._nodes.values()):
            self._last_served = time.monotonic()
        elif time.monotonic() - self._last_served > _QUIET_S:
            log.warning("Waiting for a Ray node with a free CPU.")
            self._last_served = math.inf


def reservation(free: dict[str, float], order: Order) -> tuple[int, int, Order]:
    """The CPUs and GPUs to ask Ray for. A node is never to use a GPU that it was not granted."""
    gpus = 0 if order.options.device == "cpu" else int(free.get("GPU", 0))
    if not gpus and order.options.needs_gpu:
        raise SynthgenError("Ray knows of no free GPU there. Start the node with --num-gpus.")
    if not gpus:
        order = replace(order, options=replace(order.options, device="cpu"))
    return int(free["CPU"]), gpus, order


class RayNode:
    """Stands for the Node on one machine of the cluster."""

    def __init__(self, key: str, name: str, free: dict[str, float], order: Order, unfit: bool):
        self._key, self._free, self._order, self._unfit = key, free, order, unfit
        self.name, self._closing = name, threading.Lock()
        self._actor: Any = None
        self.is_lost = self.is_closed = self.has_rendered = False

    def open(self) -> Iterator[str | int]:
        if self._unfit:
            raise SynthgenError(f"Its supervisor died {_FALSE_STARTS} times. See Ray's logs there.")
        cpus, gpus, order = reservation(self._free, self._order)
        remote: Any = ray.remote(_Supervisor)
        self._actor = remote.options(
            num_cpus=cpus,
            num_gpus=gpus,
            max_concurrency=max(cpus, order.options.workers or 0) + _SPARE_THREADS,
            scheduling_strategy=NodeAffinitySchedulingStrategy(self._key, soft=False),
        ).remote()
        return self._stream("open", order.software, pickle.dumps(order), cpus)

    def render(self, post: int, shot: int) -> Iterator[int]:
        yield from self._stream("render", post, shot)
        self.has_rendered = True

    def release(self, post: int) -> None:
        """Its workers all end with the actor."""

    def close(self) -> None:
        with self._closing:
            if self._actor is not None and not self.is_closed and ray.is_initialized():
                self.is_closed = True
                if not self.is_lost:
                    ray.wait([self._actor.close.remote()], timeout=_CLOSING_S)
                ray.kill(self._actor)
            self.is_closed = True

    def _stream(self, method: str, *arguments: object) -> Iterator[Any]:
        try:
            for item in getattr(self._actor, method).remote(*arguments):
                yield ray.get(item)
        except RayError as error:
            if isinstance(error, RayTaskError) and isinstance(error.cause, TaskFailed):
                raise TaskFailed(str(error.cause)) from None
            if isinstance(error, RayTaskError) and isinstance(error.cause, SynthgenError):
                raise SynthgenError(str(error.cause)) from None
            if isinstance(error, RayTaskError) or getattr(error, "actor_init_failed", False):
                raise SynthgenError(
                    f"It cannot run {self._order.software}: {last_words(error)}"
                ) from None
            self.is_lost = self.is_lost or not self.is_closed
            raise NodeLost(str(error).strip().partition("\n")[0]) from None


class _Supervisor:
    """The actor. When it dies, its workers' pipes close and they end."""

    def open(self, wanted: str, pickled_order: bytes, cpus: int) -> Iterator[str | int]:
        # Another version may not even be able to read the order.
        require_software(wanted)
        order: Order = pickle.loads(pickled_order)
        if not os.access(order.scratch, os.W_OK):
            raise SynthgenError(
                f"It cannot see or write {order.dataset}. Every node needs the dataset's folder "
                "at that path, on shared storage. Without any, use --shard and `synthgen merge`."
            )
        require_same_recipe(StoredDataset(order.dataset), prepare(order.config))
        self._node = Node(order, cpus)
        yield from self._node.open()

    def render(self, post: int, shot: int) -> Iterator[int]:
        yield from self._node.render(post, shot)

    def close(self) -> None:
        if hasattr(self, "_node"):
            self._node.close()
