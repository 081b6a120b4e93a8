"""Labelled scans for the benchmarks, and a way to time a program."""

import re
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import trimesh
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Cost:
    """What one run of a program took."""

    seconds: float
    megabytes: float


def measure(*command: str | Path) -> Cost:
    """Runs a program to its end, and watches its peak resident memory."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    kilobytes = 0
    # The peak that wait4 reports would include this process's own memory.
    while process.poll() is None:
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        kilobytes = int(peak[1]) if peak else kilobytes
        time.sleep(0.02)
    if process.returncode:
        raise SystemExit(f"failed: {' '.join(map(str, command))}")
    return Cost(time.perf_counter() - start, kilobytes / 1024)


def read_labelled(path: Path) -> tuple[trimesh.Trimesh, NDArray[np.uint8]]:
    """Reads a binary PLY whose faces have the property `label`, in FDI numbers."""
    mesh = trimesh.load_mesh(path, process=False)
    return mesh, mesh.metadata["_ply_raw"]["face"]["data"]["label"].astype(np.uint8).ravel()


def write_posed(mesh: trimesh.Trimesh, folder: Path, count: int) -> Path:
    """Writes the mesh as STL files in different poses, so that no result serves twice."""
    folder.mkdir()
    random = np.random.default_rng(count)
    for i in range(count):
        pose = trimesh.transformations.random_rotation_matrix(random.random(3))
        mesh.copy().apply_transform(pose).export(folder / f"scan{i:03}.stl")
    return folder
