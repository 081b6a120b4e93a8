"""Times the six views of a bite and the multi-head CNN beside VTK and timm, on one core each.

Needs Linux, OpenGL (EGL or a display), trimesh, vtk, torch, timm and safetensors.
See docs/performance.md.
"""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import numpy as np
import timm
import torch
import trimesh
import vtk
from numpy.typing import NDArray
from safetensors.torch import save_file
from scans import ROOT, measure
from vtk.util import numpy_support

SIDE = 224
HIDDEN = 128
# Where each camera stands and which way is up, with +z up and +y anterior; and the jaws it sees.
VIEWS = {
    "front": ((0, 1, 0), (0, 0, 1), (0, 1)),
    "back": ((0, -1, 0), (0, 0, 1), (0, 1)),
    "right": ((1, 0, 0), (0, 0, 1), (0, 1)),
    "left": ((-1, 0, 0), (0, 0, 1), (0, 1)),
    "upper": ((0, 0, -1), (0, 1, 0), (0,)),
    "lower": ((0, 0, 1), (0, 1, 0), (1,)),
}
HEADS = {
    "right": (3, ["right"]),
    "left": (3, ["left"]),
    "anterior": (4, ["front", "right", "left"]),
    "transverse": (3, list(VIEWS)),
    "midline": (2, ["front", "upper", "lower"]),
}
EXPERIMENT = """format: 1
nodes:
  pairs: {use: read.bites, folder: pairs}
  upper: {use: scan.orient, in: {scan: pairs.upper}}
  lower: {use: scan.orient, in: {scan: pairs.lower}}
  bite:  {use: bite.align, in: {upper: upper, lower: lower}}
  views: {use: multihead.examples, in: {bite: bite, classes: pairs.classes}}
  cnn:   {use: multihead.classify, in: {bite: bite}, model: model}
"""


class Network(torch.nn.Module):
    """ResNet-50 under five heads, with the names of Cuspid's parameters."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = timm.create_model("resnet50", num_classes=0)
        # Cuspid's heads have two further outputs, which only help in training.
        self.heads = torch.nn.ModuleDict(
            {
                trait: torch.nn.Sequential(
                    torch.nn.Linear(2048 * len(views), HIDDEN), torch.nn.Linear(HIDDEN, classes + 2)
                )
                for trait, (classes, views) in HEADS.items()
            }
        )

    @torch.inference_mode()
    def forward(self, pictures: NDArray[np.uint8]) -> list[torch.Tensor]:
        images = torch.from_numpy(pictures).permute(0, 3, 1, 2) / 255
        pooled = dict(zip(VIEWS, self.backbone(images), strict=True))
        return [
            head[1](head[0](torch.cat([pooled[view] for view in HEADS[trait][1]])).relu())
            for trait, head in self.heads.items()
        ]

    def write(self, folder: Path) -> None:
        """Writes a Cuspid model, so that both sides run the same weights."""
        sizes = {"width": SIDE, "height": SIDE, "strips": 1, "hidden": HIDDEN}
        heads = {trait: " ".join(views) for trait, (_, views) in HEADS.items()}
        card = {
            "format": 1,
            "task": "bite-classifier",
            "architecture": "multi-head-cnn",
            "parameters": {"backbone": "resnet50", **sizes, **heads},
            "input": "scans-in-occlusion",
            "training": {"data": "none: random weights"},
        }
        folder.mkdir()
        (folder / "model.json").write_text(json.dumps(card))
        save_file(self.state_dict(), folder / "weights.safetensors")


def render(window: vtk.vtkRenderWindow, jaws: list[trimesh.Trimesh]) -> NDArray[np.uint8]:
    """Six flat-shaded views of a new pair, in a window that is already open."""
    renderer = window.GetRenderers().GetFirstRenderer()
    renderer.RemoveAllViewProps()
    actors = []
    for jaw, colour in zip(jaws, ((1, 0.63, 0.25), (0.25, 0.63, 1)), strict=True):
        points, cells = vtk.vtkPoints(), vtk.vtkCellArray()
        points.SetData(numpy_support.numpy_to_vtk(jaw.vertices.astype(np.float32), deep=True))
        cells.SetData(3, numpy_support.numpy_to_vtkIdTypeArray(jaw.faces.ravel(), deep=True))
        surface, mapper, actor = vtk.vtkPolyData(), vtk.vtkPolyDataMapper(), vtk.vtkActor()
        surface.SetPoints(points)
        surface.SetPolys(cells)
        mapper.SetInputData(surface)
        actor.SetMapper(mapper)
        actor.GetProperty().SetColor(colour)
        renderer.AddActor(actor)
        actors.append(actor)
    centre = (jaws[0].bounds.mean(0) + jaws[1].bounds.mean(0)) / 2
    camera = renderer.GetActiveCamera()
    camera.ParallelProjectionOn()
    camera.SetParallelScale(38)
    camera.SetFocalPoint(centre)
    pictures = []
    for direction, up, seen in VIEWS.values():
        for index, actor in enumerate(actors):
            actor.SetVisibility(index in seen)
        camera.SetPosition(centre + 200 * np.array(direction))
        camera.SetViewUp(up)
        renderer.ResetCameraClippingRange()
        window.Render()
        pixels = vtk.vtkUnsignedCharArray()
        window.GetPixelData(0, 0, SIDE - 1, SIDE - 1, 1, pixels, 0)
        pictures.append(numpy_support.vtk_to_numpy(pixels).reshape(SIDE, SIDE, 3))
        if not pictures[-1].any():
            raise SystemExit("VTK drew nothing")
    return np.stack(pictures)


def timed(work: Callable[[], object], times: int) -> float:
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return median(seconds)


def cuspid(jaws: list[trimesh.Trimesh], network: Network, count: int) -> dict[str, float]:
    """Each node's median seconds a pair. Every pair is shifted, so that no result serves twice."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        (work / "pairs").mkdir()
        for i in range(count):
            for jaw, mesh in zip(("upper", "lower"), jaws, strict=True):
                mesh.copy().apply_translation((i, 0, 0)).export(work / f"pairs/{i}_{jaw}.ply")
        rows = "".join(f"{i},I\n" for i in range(count))
        (work / "pairs/patients.csv").write_text("case,right\n" + rows)
        network.write(work / "model")
        (work / "bite.yaml").write_text(EXPERIMENT)
        measure(ROOT / "cuspid", "run", work / "bite.yaml", "--threads=1", "--out", work / "out")
        nodes = json.loads((work / "out/run.json").read_text())["nodes"]
        return {n["name"]: median(r["seconds"] for r in n["results"]) for n in nodes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("upper", type=Path, help="a scan in millimetres, +z up and +y anterior")
    parser.add_argument("lower", type=Path, help="the other jaw, in occlusion with it")
    parser.add_argument("--pairs", type=int, default=15, help="the times are medians of so many")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    torch.set_num_threads(1)
    jaws = [trimesh.load_mesh(scan) for scan in (arguments.upper, arguments.lower)]
    network = Network().eval()
    window = vtk.vtkRenderWindow()
    window.SetOffScreenRendering(True)
    window.SetSize(SIDE, SIDE)
    window.SetMultiSamples(0)
    window.AddRenderer(vtk.vtkRenderer())
    network(render(window, jaws))
    peer = {
        "views": timed(lambda: render(window, jaws), arguments.pairs),
        "cnn": timed(lambda: network(render(window, jaws)), arguments.pairs),
    }
    ours = cuspid(jaws, network, arguments.pairs)
    print(f"{'':36}{'VTK, timm':>11}{'Cuspid':>11}")
    for node, title in (("views", "six views"), ("cnn", "six views, ResNet-50, five heads")):
        print(f"{title:36}{peer[node]:9.3f} s{ours[node]:9.3f} s{peer[node] / ours[node]:8.1f}x")


if __name__ == "__main__":
    main()
