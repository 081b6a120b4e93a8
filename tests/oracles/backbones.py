"""Writes what timm's backbones, Grad-CAM by hooks and the focal loss give on the probe's values.

Needs torch, timm and safetensors. Nothing is downloaded.
"""

import probe
import timm
import torch

MODELS = {
    "resnet18": "resnet18",
    "resnet34": "resnet34",
    "resnet50": "resnet50",
    "vgg16": "vgg16",
    "mobilenet-v2": "mobilenetv2_100",
    "efficientnet-b3": "efficientnet_b3",
    "efficientnet-v2-b3": "tf_efficientnetv2_b3.in1k",
    "convnext-tiny": "convnext_tiny",
}


def backbones() -> dict[str, torch.Tensor]:
    """Every eighth feature of two images. Their odd height tries TensorFlow's padding both ways."""
    results = {}
    images = probe.tensor("images", 2, 3, 65, 64) / 2 + 0.5
    images[1] *= images[1]
    for name, architecture in MODELS.items():
        network = timm.create_model(architecture, num_classes=0).eval()
        if name == "vgg16":
            network.pre_logits = torch.nn.Identity()
        probe.fill(network)
        network.train(name == "efficientnet-b3")  # By its running statistics, the input fades away.
        mean, std = (torch.tensor(network.pretrained_cfg[k]).view(3, 1, 1) for k in ("mean", "std"))
        pooled = network((images - mean) / std)[:, ::8]
        print(
            name, "size", pooled.abs().mean(), "between the images", pooled.diff(dim=0).abs().max()
        )
        results[name] = pooled
    return results


def grad_cam() -> torch.Tensor:
    """Of a score that is not linear in the features."""
    features = probe.tensor("features", 2, 5, 3, 4).requires_grad_()
    (features * probe.tensor("head", 2, 5, 3, 4) + 0.3).sigmoid().sum().backward()
    assert features.grad is not None
    maps = (features.grad.mean((2, 3), keepdim=True) * features).sum(1).relu()
    return maps / maps.max()


def focal() -> torch.Tensor:
    """Of four rows with gamma 2; the last has no label."""
    chances = (3 * probe.tensor("logits", 4, 3)).softmax(1)
    return (-torch.eye(4, 3) * (1 - chances) ** 2 * chances.log()).sum(1)


if __name__ == "__main__":
    torch.set_num_threads(1)
    expected = {"grad-cam": grad_cam(), "focal": focal()}
    with torch.no_grad():
        probe.save("networks", "timm", expected | backbones())
