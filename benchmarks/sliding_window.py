"""Outlines whole volumes with MONAI's sliding window: sliding_window.py MODEL VOLUME...

The weights, the voxel size, the windows and their overlap are those that Cuspid uses.
"""

import json
import sys
from pathlib import Path

import nibabel
import numpy as np
import torch
from monai.inferers import sliding_window_inference
from monai.networks.nets import SwinUNETR
from safetensors.torch import load_file
from torch.nn.functional import interpolate


@torch.inference_mode()
def main(model: Path, volumes: list[str]) -> None:
    card = json.loads((model / "model.json").read_text())["parameters"]
    network = SwinUNETR(
        in_channels=1,
        out_channels=len(card["teeth"].split()) + 1,
        feature_size=int(card["feature_size"]),
        window_size=int(card["window_size"]),
    ).eval()
    weights = load_file(model / "weights.safetensors")
    # Cuspid works the tables of relative positions out, so its file has none.
    missing, _ = network.load_state_dict(weights, strict=False)
    assert all(name.endswith("relative_position_index") for name in missing), missing
    for path in volumes:
        image = nibabel.as_closest_canonical(nibabel.load(path))
        grey = image.get_fdata(dtype=np.float32)
        low, high = (float(value) for value in np.percentile(grey[::8, ::8, ::8], [1, 99.9]))
        scale = [float(step) / float(card["spacing"]) for step in image.header.get_zooms()]
        seen = interpolate(torch.from_numpy(grey)[None, None], scale_factor=scale, mode="trilinear")
        seen = ((seen - low) / (high - low)).clamp(0, 1.5)
        logits = sliding_window_inference(seen, int(card["side"]), 4, network, 0.25, "gaussian")
        classes = logits.max(1, keepdim=True).indices.to(torch.uint8)
        print(path, interpolate(classes, size=grey.shape).count_nonzero().item(), "voxels of teeth")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
