"""Times Cuspid's segmenters beside the paper's recipe in trimesh and PyTorch, in one run.

Needs Linux, trimesh, scipy, torch, safetensors and ultralytics. See docs/performance.md.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import trimesh
from paper_recipe import write_models
from scans import ROOT, Cost, measure, read_labelled, write_posed

CUSPID = ROOT / "cuspid"
FURTHER = 40
PAPER = """format: 1
nodes:
  scans:   {use: read.scans, files: [twelve.ply]}
  upright: {use: scan.orient, in: {scan: scans}}
  located: {use: yolo.locate, in: {scan: upright}, model: models/tooth-locator, confidence: 0}
  boxes:   {use: yolo.reference_boxes, in: {labels: scans.labels}, margin: 0.65}
  teeth:   {use: unet.segment, in: {scan: upright, boxes: boxes}, model: models/tooth-segmenter}
  files:   {use: write.labels, in: {labels: teeth}}
"""


def show(name: str, cost: Cost, peer: Cost | None = None) -> None:
    ratio = f"{peer.seconds / cost.seconds:8.1f}x" if peer else ""
    print(f"{name:44}{cost.seconds:9.2f} s{cost.megabytes:8.0f} MB{ratio}", flush=True)


def segment(mesh: trimesh.Trimesh, folder: Path, count: int) -> Cost:
    scans = write_posed(mesh, folder, count)
    return measure(CUSPID, "segment", scans, "--out", f"{folder}-out")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scan", type=Path, help="binary PLY, crowns along z, face property `label`")
    parser.add_argument("--cohort", type=int, default=0, help="also compare so many scans with 10")
    arguments = parser.parse_args()
    mesh, labels = read_labelled(arguments.scan)
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        # The paper stops at the first molars.
        twelve = {"label": np.where(labels % 10 > 6, 0, labels).astype(np.uint8)}
        labelled = trimesh.Trimesh(mesh.vertices, mesh.faces, face_attributes=twelve, process=False)
        labelled.export(work / "twelve.ply")
        write_models(work / "models")
        (work / "paper.yaml").write_text(PAPER)
        # The first start builds Cuspid and unpacks its native libraries.
        segment(mesh, work / "first", 1)

        recipe = ROOT / "benchmarks/paper_recipe.py"
        peer = measure(sys.executable, recipe, work / "twelve.ply", work / "models")
        show("the paper's recipe in trimesh and PyTorch", peer)
        paper = measure(CUSPID, "run", work / "paper.yaml", "--out", work / "paper")
        show("Cuspid at the paper's sizes", paper, peer)

        colds = [segment(mesh, work / f"cold{i}", 1) for i in range(3)]
        cold = Cost(median(c.seconds for c in colds), max(c.megabytes for c in colds))
        show("cuspid segment, one scan from a cold start", cold, peer)
        many = segment(mesh, work / "many", 1 + FURTHER)
        further = Cost((many.seconds - cold.seconds) / FURTHER, many.megabytes)
        show("cuspid segment, each further scan", further, peer)
        if arguments.cohort:
            for count in (10, arguments.cohort):
                show(f"cuspid segment, {count} scans", segment(mesh, work / f"all{count}", count))


if __name__ == "__main__":
    main()
