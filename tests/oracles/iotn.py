"""Writes what a PyTorch twin of the aesthetic network gives, and prints scikit-learn's scores.

Needs torch, timm, safetensors and scikit-learn. Nothing is downloaded.
"""

import numpy as np
import probe
import timm
import torch
from sklearn import metrics
from torch import nn

GRADIENTS = (
    "backbone.conv1.weight",
    "backbone.layer3.2.bn1.weight",
    "fc.bias",
    "overjet.0.weight",
    "output.0.weight",
)


class Twin(nn.Module):
    """ResNet-34 to 20 features, the overjet to 4, and two layers with tanh to the output."""

    def __init__(self, overjet: bool) -> None:
        super().__init__()
        self.backbone = timm.create_model("resnet34", num_classes=0)
        self.fc = nn.Linear(512, 20)
        self.overjet = nn.ModuleList([nn.Linear(1, 8), nn.Linear(8, 4)] if overjet else [])
        self.output = nn.ModuleList([nn.Linear(24 if overjet else 20, 16), nn.Linear(16, 1)])

    def forward(self, images: torch.Tensor, millimetres: torch.Tensor) -> torch.Tensor:
        mean = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1)
        spread = torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1)
        features: torch.Tensor = self.fc(self.backbone((images - mean) / spread))
        measured = (millimetres - 3) / 4
        for layer in self.overjet:
            measured = layer(measured).tanh()
        if self.overjet:
            features = torch.cat([features, measured], 1)
        for layer in self.output:
            features = layer(features).tanh()
        return features


def twin(variant: str) -> dict[str, torch.Tensor]:
    """The output at rest, then the loss and some gradients of a training step."""
    network = Twin(variant == "overjet").eval()
    images = probe.tensor("images", 3, 3, 64, 96) / 2 + 0.5
    millimetres = torch.tensor([[-2], [3.5], [9]])
    with torch.no_grad():
        probe.fill(network)
        results = {"output": network(images, millimetres)}
    targets = torch.tensor([[0.5], [-0.7], [0.9]])
    results["loss"] = (network.train()(images, millimetres) - targets).square().mean().reshape(1)
    torch.autograd.backward(results["loss"])
    for name, weights in network.named_parameters():
        if name in GRADIENTS and weights.grad is not None:
            results[name] = weights.grad
    print(variant, results["output"].flatten(), {k: v.abs().max() for k, v in results.items()})
    return {f"{variant}.{name}": values for name, values in results.items()}


def scores() -> None:
    """Of the cases in GradeEvaluationTest. Grade 9 never occurs, which must not shorten any distance."""
    truth = np.array([1, 2, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 7, 7, 8, 8, 10, 10])
    given = np.array([2, 2, 5, 3, 6, 4, 5, 6, 4, 5, 6, 7, 7, 4, 8, 6, 7, 10])
    print("r", np.corrcoef(truth, given)[0, 1])
    for weights in ("linear", "quadratic"):
        print(weights, metrics.cohen_kappa_score(truth, given, labels=range(11), weights=weights))
    for tops in ([5], [4, 7]):
        a, b = (np.digitize(grades, tops, right=True) for grades in (truth, given))
        (tn, fp), (fn, tp) = metrics.multilabel_confusion_matrix(a, b).transpose(1, 2, 0)
        shares = np.array([tp / (tp + fn), tn / (tn + fp), tp / (tp + fp), tn / (tn + fn)])
        print(tops, shares[:, 1] if len(tops) == 1 else shares.mean(1))
        print(metrics.accuracy_score(a, b), metrics.balanced_accuracy_score(a, b))


if __name__ == "__main__":
    torch.set_num_threads(1)
    probe.save("iotn", "twin", twin("overjet") | twin("photo"))
    scores()
