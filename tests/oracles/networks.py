"""Writes what PyTorch and ultralytics give for the networks that the Java tests build.

Needs torch, safetensors and ultralytics: python tests/oracles/networks.py
"""

import os
from collections import OrderedDict
from types import SimpleNamespace
from unittest.mock import patch

import torch
from probe import fill, save, tensor
from resnet_unet import ResNetUnet
from torch import nn
from torch.nn import functional


def small_network() -> dict[str, torch.Tensor]:
    """Every kind of layer and loss in one network: its gradients, and three steps of training."""
    results = {}
    for name, optimizer in (("adam", torch.optim.Adam), ("adamw", torch.optim.AdamW)):
        first = nn.Sequential(
            OrderedDict(conv=nn.Conv3d(2, 4, 3, 2, 1, bias=False), bn=nn.BatchNorm3d(4))
        )
        net = nn.ModuleDict({"first": first, "mix": nn.Conv3d(4, 3, 1), "last": nn.Linear(3, 3)})
        fill(net)
        groups = [
            {"params": [p for p in net.parameters() if p.ndim > 1], "weight_decay": 0.1},
            {"params": [p for p in net.parameters() if p.ndim == 1], "weight_decay": 0},
        ]
        step = optimizer(groups, lr=0.01)
        for count in range(3):
            loss = small_loss(net)
            loss.backward()
            if count == 0:
                results["loss"] = loss
                for key, weights in net.named_parameters():
                    assert weights.grad is not None
                    results[f"gradient.{key}"] = weights.grad.clone()
            nn.utils.clip_grad_norm_(net.parameters(), 0.5)
            step.step()
            step.zero_grad()
        results |= {f"{name}.{key}": value for key, value in net.state_dict().items()}
        results[f"{name}.loss"] = small_loss(net.eval())
    return results


def small_loss(net: nn.ModuleDict) -> torch.Tensor:
    grid = net["first"](tensor("input", 2, 2, 8, 8, 8)).relu()
    grid = net["mix"](functional.interpolate(functional.max_pool3d(grid, 3, 1, 1), scale_factor=2))
    points = 0.8 * tensor("points", 2, 5, 1, 1, 3)
    rows = functional.grid_sample(grid, points, align_corners=False).flatten(2).transpose(1, 2)
    logits = net["last"](rows.reshape(10, 3) * 3)
    targets = tensor("targets", 10, 3).sigmoid()
    shares = logits.sigmoid()
    return (
        functional.cross_entropy(logits, torch.arange(10) % 3, label_smoothing=0.1)
        + functional.binary_cross_entropy_with_logits(logits, targets)
        + 1
        - (2 * (shares * targets * targets).sum() + 1) / (((shares + targets) * targets).sum() + 1)
    )


def muon() -> dict[str, torch.Tensor]:
    """Three steps on a kernel, which PyTorch takes only flattened, and on a tall matrix."""
    net = nn.ModuleDict({"conv": nn.Linear(54, 12), "tall": nn.Linear(12, 20)})
    fill(net)
    matrices = [p for p in net.parameters() if p.ndim > 1]
    steps = (
        torch.optim.Muon(matrices, lr=0.01, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([p for p in net.parameters() if p.ndim == 1], lr=0.01, weight_decay=0),
    )
    for count in range(3):
        cells = functional.unfold(tensor(f"input{count}", 2, 6, 6, 6), 3, padding=1)
        net["tall"](net["conv"](cells.transpose(1, 2)).relu()).sigmoid().mean().backward()
        for step in steps:
            # PyTorch would work in 16 bits, which most CPUs do slowly.
            with patch.object(torch.Tensor, "bfloat16", torch.Tensor.clone):
                step.step()
            step.zero_grad()
    return {f"muon.{key}": value for key, value in net.state_dict().items()}


def yolo() -> dict[str, torch.Tensor]:
    """The s model's outputs, and the n model's loss and gradients on two pictures."""
    os.environ["YOLO_OFFLINE"] = "true"
    from ultralytics.nn.tasks import DetectionModel

    small = DetectionModel("yolov8s.yaml", nc=16, verbose=False)
    fill(small)
    results = {"s.output": small.eval()(tensor("image", 1, 3, 96, 96))[0]}

    nano = DetectionModel("yolov8n.yaml", nc=16, verbose=False)
    fill(nano)
    nano.args = SimpleNamespace(box=7.5, cls=0.5, dfl=1.5)
    corners = torch.tensor([[2.0, 3, 127, 122], [9, 11, 115, 126], [5, 2, 125, 119]])
    batch = {
        "img": tensor("images", 2, 3, 128, 128),
        "batch_idx": torch.tensor([0.0, 0, 1]),
        "cls": torch.tensor([[3.0], [12], [7]]),
        "bboxes": torch.cat([corners.view(3, 2, 2).mean(1), corners[:, 2:] - corners[:, :2]], 1)
        / 128,
    }
    # ultralytics multiplies its loss by the batch's size.
    loss = nano.train().loss(batch)[0].sum() / 2
    loss.backward()
    gradients = {name: weights.grad for name, weights in nano.named_parameters()}
    for name in ("model.0.conv.weight", "model.22.cv2.0.2.bias", "model.22.cv3.0.2.bias"):
        results[name] = gradients[name]
    return results | {"n.loss": loss}


def resnet_unet() -> dict[str, torch.Tensor]:
    network = ResNetUnet().eval()
    fill(network)
    with torch.no_grad():
        return {"output": network(tensor("input", 1, 1, 32, 32, 32))[:, :, 5:7]}


if __name__ == "__main__":
    values = torch.tensor([[1.5, -2.25], [0, 96]])
    kinds = {"f16": torch.half, "bf16": torch.bfloat16, "f64": torch.double, "i64": torch.long}
    save("nn", "types", {name: values.to(kind) for name, kind in kinds.items()})
    save("nn", "small", small_network() | muon())
    save("yolo", "ultralytics", yolo())
    save("networks", "resnet-unet", resnet_unet())
