"""Times Cuspid against nnUNetv2_predict on a published plan with random weights.

Both are whole processes on the CPU, with one fold and no mirroring. Needs Linux, nnunetv2, trimesh
and safetensors. See docs/nnunet.md.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

import nibabel
import numpy as np
from numpy.typing import NDArray
from scans import ROOT, Cost, measure

sys.path.append(str(ROOT / "tests/oracles"))
from nnunet_models import write_model

CASES = {
    "patches": "the published plan on a few patches of a 0.3 mm volume",
    "head": "a whole head, with the plan's spacing at 1.1 mm and patches of 32 x 64 x 64",
    "full": "a whole head with the published plan",
}
EXPERIMENT = """format: 1
nodes:
  volumes: {use: read.volumes, folder: images}
  %s
  files: {use: cbct.write, in: {volume: volumes, labels: labels}, surfaces: false, picture: false}
"""
SEGMENTERS = {
    "same settings": "labels: {use: nnunet.segment, in: {volume: volumes}, model: random}",
    "cropped": """teeth: {use: cbct.detect, in: {volume: volumes}}
  labels: {use: cbct.refine, in: {volume: volumes, detections: teeth}, model: random}""",
}
RESULTS = Path("results/Dataset100_Random/nnUNetTrainer__nnUNetPlans__3d_fullres")


def write_inputs(data: Path, case: str, patch_count: int) -> None:
    plans = json.loads((data / "nnunet/plans.json").read_text())
    dataset = json.loads((data / "nnunet/dataset.json").read_text())
    if case == "head":
        plans["configurations"]["3d_fullres"] |= {"spacing": [1.1] * 3, "patch_size": [32, 64, 64]}
    write_model(RESULTS, {"plans": plans, "dataset": dataset, "fold_count": 1, "mirror_axes": []})
    if case == "patches":
        image = nibabel.load(data / "cbct/sts24-0002.nii.gz")
        image = image.slicer[50:210, 50:210, : 32 * (patch_count + 1)]
    else:
        image = nibabel.load(data / "cbct/slicer-dz.nii.gz")
    Path("images").mkdir()
    nibabel.save(image, "images/volume_0000.nii.gz")


def read_labels(directory: str, pattern: str) -> NDArray[np.uint8]:
    (path,) = Path(directory).glob(pattern)
    return np.asarray(nibabel.load(path).dataobj, np.uint8)


def format_cost(cost: Cost) -> str:
    return f"{cost.seconds:.1f} s, {cost.megabytes / 1024:.2f} GB"


def compare_programs(cuspid: Path, modes: list[str]) -> None:
    os.environ["CUSPID_HOME"] = str(Path("home").resolve())
    for name in ("results", "raw", "preprocessed"):
        os.environ[f"nnUNet_{name}"] = str(Path(name).resolve())
    measure(cuspid, "models", "add", RESULTS, "--name", "random")
    # With no worker processes, nnU-Net imports PyTorch once, and its memory is in one process.
    arguments = "-i images -o peer -d 100 -c 3d_fullres -f 0 -device cpu -npp 0 -nps 0"
    peer = measure(Path(sys.executable).with_name("nnUNetv2_predict"), *arguments.split())
    print(f"| nnUNetv2_predict | {format_cost(peer)} | | |", flush=True)
    expected = read_labels("peer", "*.nii.gz")
    for mode in modes:
        Path("experiment.yaml").write_text(EXPERIMENT % SEGMENTERS[mode])
        cost = measure(cuspid, "run", "experiment.yaml", "--out", "out")
        agreement = np.mean(read_labels("out", "*.structures.nii.gz") == expected)
        parity = "" if mode == "cropped" else f"{agreement:.4%} of voxels equal"
        ratio = peer.seconds / cost.seconds
        print(f"| Cuspid, {mode} | {format_cost(cost)} | {ratio:.1f}x | {parity} |", flush=True)
        shutil.rmtree("out")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a directory with nnunet/ and cbct/")
    parser.add_argument("--case", choices=CASES, default="patches", help=str(CASES))
    parser.add_argument("--patches", type=int, choices=range(1, 6), default=5)
    parser.add_argument("--cuspid", type=Path, default=ROOT / "cuspid", help="the launcher")
    parser.add_argument("--keep", type=Path, help="a new directory in which the files stay")
    options = parser.parse_args()
    data, cuspid = options.data.resolve(), options.cuspid.resolve()
    with tempfile.TemporaryDirectory() as temporary:
        if options.keep:
            options.keep.mkdir()
        os.chdir(options.keep or temporary)
        write_inputs(data, options.case, options.patches)
        compare_programs(cuspid, ["same settings"] if options.case == "patches" else [*SEGMENTERS])


if __name__ == "__main__":
    main()
