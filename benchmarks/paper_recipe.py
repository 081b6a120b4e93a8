"""The peer: the recipe of Adabdokht et al. 2026 in trimesh and PyTorch, on one labelled scan.

The networks are untrained, which costs the same time, so the teeth's boxes come from the labels.
Usage: paper_recipe.py SCAN.ply MODELS, where MODELS is the folder that write_models filled.
"""

import json
import os
import sys
from pathlib import Path

import numpy as np
import torch
import trimesh
from safetensors.torch import load_file, save_file
from scans import ROOT, read_labelled
from torch.nn.functional import interpolate

sys.path.append(str(ROOT / "tests/oracles"))
from resnet_unet import ResNetUnet


def _yolo() -> torch.nn.Module:
    os.environ["YOLO_OFFLINE"] = "true"
    from ultralytics.nn.tasks import DetectionModel

    network: torch.nn.Module = DetectionModel("yolov8s.yaml", nc=16, verbose=False)
    return network


def write_models(folder: Path) -> None:
    """Writes both networks as Cuspid models, so that both sides run the same weights."""
    torch.manual_seed(0)
    unet = ResNetUnet().state_dict()
    # So that the untrained network finds a crown.
    unet["segmentation_head.0.bias"][1] = 9
    sizes = {"width": 0.5, "depth": 0.33, "max_channels": 1024, "view": "voxels", "image": 640}
    for task, architecture, weights in (
        ("tooth-locator", "yolov8", _yolo().state_dict()),
        ("tooth-segmenter", "unet3d-resnet34", unet),
    ):
        card = {
            "format": 1,
            "task": task,
            "architecture": architecture,
            "parameters": sizes,
            "input": "intraoral-scan",
            "training": {"data": "none: random weights"},
        }
        (folder / task).mkdir(parents=True)
        (folder / task / "model.json").write_text(json.dumps(card))
        save_file(weights, folder / task / "weights.safetensors")


@torch.inference_mode()
def segment(scan: Path, models: Path) -> None:
    """Projects the arch, runs the detector, then voxelises and segments each tooth."""
    yolo, unet = _yolo().eval(), ResNetUnet().eval()
    yolo.load_state_dict(load_file(models / "tooth-locator/weights.safetensors"))
    unet.load_state_dict(load_file(models / "tooth-segmenter/weights.safetensors"))
    mesh, labels = read_labelled(scan)
    voxels = mesh.voxelized(max(0.08, mesh.extents.min() / 500)).matrix
    flat = torch.from_numpy(voxels.sum(2, dtype=np.float32))
    yolo(interpolate(flat[None, None], size=(640, 640)).expand(1, 3, -1, -1))
    for tooth in np.unique(labels[labels > 0]):
        crown = mesh.triangles[labels == tooth].reshape(-1, 3)[:, :2]
        seen = mesh.triangles_center[:, :2]
        inside = ((seen >= crown.min(0) - 0.65) & (seen <= crown.max(0) + 0.65)).all(1)
        piece = trimesh.Trimesh(mesh.vertices, mesh.faces[inside])
        grid = torch.from_numpy(piece.voxelized(0.1).matrix).float()
        unet(interpolate(grid[None, None], size=(128, 128, 128))).argmax(1)


if __name__ == "__main__":
    segment(Path(sys.argv[1]), Path(sys.argv[2]))
