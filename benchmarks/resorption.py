"""Times `resorption-cbct` on a pair of 530x530x370 CBCT beside MONAI with the same weights.

Needs Linux, trimesh, nibabel, torch, safetensors and monai.
"""

import argparse
import csv
import sys
import tempfile
from pathlib import Path
from statistics import median

import nibabel
import numpy as np
from scans import ROOT, Cost, measure

CUSPID = ROOT / "cuspid"
SHAPE = (530, 530, 370)


def enlarge(source: Path, target: Path) -> None:
    """Lays a simulated volume into noisy air, so that the file is as hard to unpack as a real one."""
    image = nibabel.load(source)
    grey = np.asarray(image.dataobj)
    # The front edge of the inscribed cylinder is air, never a scanner's padding.
    middle = grey.shape[0] // 2
    air = grey[middle - 8 : middle + 8, -6:-3]
    large = np.random.default_rng(0).choice(air.ravel(), SHAPE)
    start = [(whole - part) // 2 for whole, part in zip(SHAPE, grey.shape, strict=True)]
    large[tuple(slice(at, at + size) for at, size in zip(start, grey.shape, strict=True))] = grey
    nibabel.save(nibabel.Nifti1Image(large, image.affine), target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a Swin-UNETR from the template train-incisors")
    parser.add_argument("--no-peer", action="store_true", help="leave MONAI out")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        patient = ["--patients", "1", "--seed", "3", "--make", "cbct", "--voxel", "0.3"]
        measure(CUSPID, "simulate", *patient, "--out", work / "small")
        pair = [work / f"large_T{time}.nii.gz" for time in (0, 1)]
        for time, path in enumerate(pair):
            enlarge(work / f"small/virtual-3-001_T{time}.nii.gz", path)

        command: list[str | Path] = [CUSPID, "run", "resorption-cbct"]
        for time, node in enumerate(("before", "after")):
            command += ["--set", f"pairs.t{time}={pair[time]}"]
            command += ["--set", f"{node}.model={arguments.model}"]
        runs = [measure(*command, "--out", work / f"out{i}") for i in range(3)]
        ours = Cost(median(run.seconds for run in runs), max(run.megabytes for run in runs))
        with (work / "out0/resorption.csv").open(encoding="utf-8-sig") as table:
            measured = sum(bool(row["loss_mm"]) for row in csv.DictReader(table))
        print(f"Cuspid, {measured} teeth measured: {ours.seconds:.1f} s, {ours.megabytes:.0f} MB")
        if not arguments.no_peer:
            recipe = ROOT / "benchmarks/sliding_window.py"
            peer = measure(sys.executable, recipe, arguments.model, *pair)
            print(f"MONAI, the outlines alone: {peer.seconds:.1f} s, {peer.megabytes:.0f} MB")
            print(f"Cuspid is {peer.seconds / ours.seconds:.1f} times as fast")


if __name__ == "__main__":
    main()
