"""Writes the tiny ONNX models of cuspid.external's tests, and PyTorch's answer for one of them."""

from pathlib import Path

import torch
from torch import nn

FOLDER = Path(__file__).resolve().parents[2] / "bundles/cuspid.external/src_test/cuspid/external"


class Heights(nn.Module):
    """Laid out as an exported YOLOv8. High cells of 8 pixels in columns 2 to 5 are 4 classes."""

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        high = (nn.functional.avg_pool2d(image[:, 0:1], 8).flatten(1) > 0.4).float()
        cells = torch.arange(64)[None]
        x, y = cells % 8 * 8 + 4.0, cells // 8 * 8 + 4.0
        sizes = [torch.full_like(x, 8), torch.full_like(x, 6)]
        scores = [0.9 * high * (cells % 8 == column) for column in range(2, 6)]
        return torch.stack([x, y, *sizes, *scores], 1)


class Squares(nn.Module):
    """Positions 7 and 8 are squares of 8 mm beside x = 0, where the normal points up."""

    def forward(self, points: torch.Tensor) -> torch.Tensor:
        x, y, up = points[:, 0], points[:, 1], points[:, 5] > 0.5
        tooth = (x.abs() < 8) & (y.abs() < 4) & up
        best = tooth * (8 + (x > 0).long())
        return 5 * (best[:, None] == torch.arange(17)[None, :, None]).float()


def export(name: str, network: nn.Module, example: torch.Tensor, free: bool = False) -> None:
    axes = {"input": {2: "points"}} if free else None
    file = str(FOLDER / f"{name}.onnx")
    torch.onnx.export(
        network, (example,), file, input_names=["input"], dynamic_axes=axes, dynamo=False
    )


def main() -> None:
    export("heights", Heights(), torch.zeros(1, 3, 64, 64))
    export("squares", Squares(), torch.zeros(1, 6, 10), free=True)
    torch.manual_seed(0)
    network = nn.Sequential(nn.Conv2d(3, 4, 3, 2), nn.SiLU(), nn.Conv2d(4, 2, 3, 2)).eval()
    image = torch.arange(3 * 12 * 16, dtype=torch.float64).sin().float().reshape(1, 3, 12, 16)
    export("convolutions", network, image)
    answer = network(image).flatten().tolist()
    (FOLDER / "convolutions.txt").write_text("".join(f"{value:.7f}\n" for value in answer))


if __name__ == "__main__":
    main()
