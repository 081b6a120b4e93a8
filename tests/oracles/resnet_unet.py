"""The paper's 3D U-Net with a ResNet-34 encoder in PyTorch: an oracle, and the benchmarks' peer."""

import torch
from torch import nn


def _conv(inputs: int, outputs: int, size: int, stride: int = 1) -> nn.Conv3d:
    return nn.Conv3d(inputs, outputs, size, stride, size // 2, bias=False)


class _Residual(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1, self.bn1 = _conv(inputs, outputs, 3, stride), nn.BatchNorm3d(outputs)
        self.conv2, self.bn2 = _conv(outputs, outputs, 3), nn.BatchNorm3d(outputs)
        narrowing = [_conv(inputs, outputs, 1, 2), nn.BatchNorm3d(outputs)] if stride > 1 else []
        self.downsample = nn.Sequential(*narrowing)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        change = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu_()))
        return torch.relu_(change + self.downsample(x))


class ResNetUnet(nn.Module):
    """One input channel and two classes."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.ModuleDict({"conv1": _conv(1, 64, 7, 2), "bn1": nn.BatchNorm3d(64)})
        for stage, count in enumerate((3, 4, 6, 3)):
            width = 64 << stage
            blocks = [_Residual(width if i else max(64, width // 2), width) for i in range(count)]
            self.encoder[f"layer{stage + 1}"] = nn.Sequential(*blocks)
        self._blocks = [
            nn.ModuleDict({"conv1": self._unit(inputs, width), "conv2": self._unit(width, width)})
            for inputs, width in ((768, 256), (384, 128), (192, 64), (128, 32), (32, 16))
        ]
        self.decoder = nn.ModuleDict({"blocks": nn.ModuleList(self._blocks)})
        self.segmentation_head = nn.Sequential(nn.Conv3d(16, 2, 3, padding=1))

    @staticmethod
    def _unit(inputs: int, outputs: int) -> nn.Module:
        return nn.Sequential(_conv(inputs, outputs, 3), nn.BatchNorm3d(outputs), nn.ReLU(True))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        skips = [self.encoder["bn1"](self.encoder["conv1"](x)).relu_()]
        x = nn.functional.max_pool3d(skips[0], 3, 2, 1)
        for stage in range(1, 5):
            x = self.encoder[f"layer{stage}"](x)
            skips.append(x)
        skips.pop()
        for block in self._blocks:
            x = nn.functional.interpolate(x, scale_factor=2.0)
            x = block["conv2"](block["conv1"](torch.cat([x, skips.pop()], 1) if skips else x))
        logits: torch.Tensor = self.segmentation_head(x)
        return logits
