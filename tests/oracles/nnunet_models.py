"""Writes cuspid.nnunet's expected labels with nnunetv2, for the models in its tests' cases.json."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
import probe
import torch
from nnunetv2.inference.predict_from_raw_data import nnUNetPredictor
from nnunetv2.training.nnUNetTrainer.nnUNetTrainer import nnUNetTrainer
from nnunetv2.utilities.plans_handling.plans_handler import PlansManager

FIXTURES = probe.ROOT / "bundles/cuspid.nnunet/src_test/cuspid/nnunet"
type Json = dict[str, Any]


def create_checkpoint(plans: Json, dataset: Json, fold: int, mirror_axes: list[int]) -> Json:
    """Fills the configuration 3d_fullres from the formula. Odd folds negate the first kernel."""
    manager = PlansManager(json.loads(json.dumps(plans)))
    class_count = manager.get_label_manager(dataset).num_segmentation_heads
    network = nnUNetTrainer.build_network_architecture(
        manager, manager.get_configuration("3d_fullres"), 1, class_count, False
    )
    probe.fill(network)
    next(network.parameters()).data.mul_((-1) ** fold)
    return {
        "network_weights": network.state_dict(),
        "trainer_name": "nnUNetTrainer",
        "init_args": {"configuration": "3d_fullres", "device": torch.device("cpu")},
        "inference_allowed_mirroring_axes": tuple(mirror_axes) or None,
    }


def write_model(directory: Path, case: Json) -> None:
    for fold in range(case["fold_count"]):
        (directory / f"fold_{fold}").mkdir(parents=True)
        checkpoint = create_checkpoint(case["plans"], case["dataset"], fold, case["mirror_axes"])
        torch.save(checkpoint, directory / f"fold_{fold}/checkpoint_final.pth")
    for name in ("plans", "dataset"):
        (directory / f"{name}.json").write_text(json.dumps(case[name]))


def create_image(case: Json) -> nibabel.Nifti1Image:
    """Noise with a fifth of its voxels 0, and zeros in the first two slices."""
    values = probe.tensor("image", *reversed(case["shape"])).numpy()
    values = np.where(values < -0.6, 0, 1000 * values)
    values[:2] = 0
    image = nibabel.Nifti1Image(values.T, np.array([*case["affine"], [0, 0, 0, 1]]))
    image.header.set_xyzt_units("mm")
    return image


class ExitOnLoad:
    """Unpickling it in Python ends the process."""

    def __reduce__(self) -> tuple[Any, ...]:
        return os._exit, (1,)


def write_checkpoint_fixture(case: Json) -> None:
    """Has what real checkpoints have beside the weights, and tensors that are strided views."""
    checkpoint = create_checkpoint(case["plans"], case["dataset"], 0, case["mirror_axes"])
    views = {
        id(parameter): torch.stack([-parameter, parameter], -1)[..., 1]
        for parameter in checkpoint["network_weights"].values()
    }
    checkpoint["network_weights"] = {
        f"_orig_mod.{name}": views[id(parameter)]
        for name, parameter in checkpoint["network_weights"].items()
    }
    checkpoint["optimizer_state"] = {"state": {0: {"momentum_buffer": torch.ones(3)}}}
    checkpoint["logging"] = {"losses": [np.float32(0.5), np.ones(2), 2**70], "hook": ExitOnLoad()}
    torch.save(checkpoint, FIXTURES / "slices.pth")


def main() -> None:
    cases = json.loads((FIXTURES / "cases.json").read_text())
    write_checkpoint_fixture(cases["slices"])
    for name, case in cases.items():
        with tempfile.TemporaryDirectory() as temporary:
            directory = Path(temporary)
            write_model(directory, case)
            nibabel.save(create_image(case), directory / "image.nii.gz")
            predictor = nnUNetPredictor(device=torch.device("cpu"), allow_tqdm=False)
            predictor.initialize_from_trained_model_folder(temporary, None)
            predictor.predict_from_files_sequential(
                [[str(directory / "image.nii.gz")]], [str(directory / name)]
            )
            (directory / f"{name}.nii.gz").copy(FIXTURES / f"{name}.nii.gz")


if __name__ == "__main__":
    main()
