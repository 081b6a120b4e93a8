"""Writes what MONAI's Swin-UNETR and UNETR give on the probe's weights and input."""

import probe
import torch
from monai.networks.nets import UNETR, SwinUNETR


def output(network: torch.nn.Module, side: int) -> torch.Tensor:
    """One slice of one class, near the edge where shifted windows wrap around."""
    probe.fill(network)
    logits: torch.Tensor = network.eval()(probe.tensor("input", 1, 1, side, side, side))
    return logits[0, 1, side - 3]


def main() -> None:
    unetr = UNETR(1, 3, 32, feature_size=4, hidden_size=24, mlp_dim=96, num_heads=3)
    with torch.no_grad():
        results = {
            "swin-unetr": output(SwinUNETR(1, 3, feature_size=12), 64),
            "unetr": output(unetr, 32),
        }
    probe.save("networks", "monai", results)


if __name__ == "__main__":
    main()
