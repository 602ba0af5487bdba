"""Which GPUs to use, of those that Blender offers."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, replace

from synthgen.farm.options import BACKENDS

PciAddress = tuple[int, int, int]  # domain, bus, device

# OptiX pays only on chips with ray-tracing cores. On an H200, which has none, it had not
# compiled its first frame after 400 s.
_RAY_TRACING_CORES = re.compile(r"RTX|\b(T4|L4|L20|L40S?|A2|A10G?|A16|A40)\b")
_PCI_ADDRESS = re.compile(r"([0-9a-f]{4,8}):([0-9a-f]{2}):([0-9a-f]{2})", re.IGNORECASE)
_MASKS = ("CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES")


@dataclass(frozen=True)
class Gpu:
    backend: str  # one of BACKENDS
    name: str
    id: str  # Cycles' own, such as "CUDA_NVIDIA H200_0000:1b:00"
    free_bytes: int | None = None  # where the driver tells

    def __str__(self) -> str:
        return f"{self.name} ({self.backend})"


def pci_address(text: str) -> PciAddress | None:
    match = _PCI_ADDRESS.search(text)
    return (int(match[1], 16), int(match[2], 16), int(match[3], 16)) if match else None


def by_preference(offered: Sequence[Gpu], device: str) -> list[list[Gpu]]:
    """The GPUs of each backend that `device` allows, the best backend first."""
    order = [device] if device in BACKENDS else list(BACKENDS)
    if device not in BACKENDS and not all(
        _RAY_TRACING_CORES.search(gpu.name) for gpu in offered if gpu.backend == "optix"
    ):
        order.remove("optix")
    groups = [[gpu for gpu in offered if gpu.backend == backend] for backend in order]
    return [group for group in groups if group]


def with_free_memory(gpus: Sequence[Gpu]) -> list[Gpu]:
    query = ["nvidia-smi", "--query-gpu=pci.bus_id,memory.free", "--format=csv,noheader,nounits"]
    try:
        table = subprocess.run(query, capture_output=True, text=True, timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired):
        table = ""
    free = {
        pci_address(bus): int(mebibytes) * 2**20
        for bus, mebibytes in re.findall(r"^(\S+), (\d+)$", table, re.MULTILINE)
    }
    return [replace(gpu, free_bytes=free.get(pci_address(gpu.id))) for gpu in gpus]


def explain_absence(device: str) -> str:
    masks = [f"{name} is {os.environ[name]!r}. " for name in _MASKS if name in os.environ]
    wanted = f"{device} device" if device in BACKENDS else "GPU"
    return (
        f"Blender finds no {wanted}. {''.join(masks)}Check the driver, and that the job was given "
        "a GPU (Slurm's --gres=gpu:1, Docker's --gpus all), or use --device cpu."
    )
