"""The twin of cuspid.nn.ParityFixture: weights and inputs from a formula, and a place for the results."""

from math import prod
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

ROOT = Path(__file__).resolve().parents[2]


def tensor(name: str, *shape: int) -> torch.Tensor:
    """Numbers from -1 to 1: SplitMix64's, seeded with Java's hash code of the name."""
    code = 0
    for letter in name:
        code = (31 * code + ord(letter) + 2**31) % 2**32 - 2**31
    steps = np.arange(1, prod(shape) + 1, dtype=np.uint64)
    z = np.uint64(code % 2**64) + steps * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits = (z ^ (z >> np.uint64(31))) >> np.uint64(40)
    return torch.from_numpy(bits.astype(np.float32) / 2**23 - 1).reshape(shape)


def fill(network: torch.nn.Module) -> None:
    """Fills a network so that signals keep about their size. Its constants stay as they are."""
    learnt = {name for name, weights in network.named_parameters() if weights.requires_grad}
    for name, weights in network.state_dict().items():
        if name in learnt or "running_" in name:
            flat = weights.ndim == 1
            spread = 0.2 if flat else (4 * len(weights) / weights.numel()) ** 0.5
            factor = flat and name.endswith(("weight", "var"))
            weights.copy_(int(factor) + spread * tensor(name, *weights.shape).double())


def save(bundle: str, name: str, results: dict[str, torch.Tensor]) -> None:
    """Writes expected values beside a bundle's tests."""
    folder = ROOT / f"bundles/cuspid.{bundle}/src_test/cuspid/{bundle}"
    plain = {key: value.detach().contiguous().clone() for key, value in results.items()}
    save_file(plain, folder / f"{name}.safetensors")
