"""Times the templates that no command runs, on a small simulated input and on ten times as much.

Trainings run for one epoch. Needs Linux, numpy and trimesh. See docs/performance.md.
"""

import argparse
import os
import shlex
import tempfile
from pathlib import Path

from commands import cell
from scans import ROOT, Cost, measure

# What the folders hold, and the patients in the small ones.
COHORTS = {
    "scans": ("--make scans --resolution 0.6", 3),
    "photos": ("--make photo", 12),
    "cbct": ("--make cbct --voxel 0.5", 2),
}
ONE_EPOCH = "{0}.epochs=1 {0}.passes=1 {0}.folds=2"


def trained(*nodes: str) -> str:
    return " ".join(ONE_EPOCH.format(node) for node in nodes)


def both(setting: str, *nodes: str) -> str:
    return " ".join(f"{node}.{setting}" for node in nodes)


SEGMENTER = trained("scan-pose", "crown-finder", "tooth-locator", "tooth-segmenter", "tooth-shape")
LIGHT = "network.backbone=mobilenet-v2 network.weights=random"
GRADED = "photos.files={photos} photos.table={photos}.csv"

# A template's patients in the small input, and its settings, in which {n} is their number.
TEMPLATES = {
    "bite-accuracy": (1, "patients.patients={n}"),
    "compare-bite": (1, "pairs.patients={n}"),
    "classify-bites": (3, "pairs.folder={scans} " + both("model=bite-simulated", "cnn", "looks")),
    "lab-segmentation": (1, "scans.patients={n}"),
    "lab-black-box": (1, "scans.patients={n}"),
    "lab-bite": (1, "patients.patients={n}"),
    "lab-resorption": (1, "pairs.patients={n} pairs.voxel=0.5"),
    "lab-leakage": (3, "archive.patients={n} clinic.patients={n} " + trained("grader")),
    "resorption-drafts": (2, "pairs.folder={cbct}"),
    "resorption-agreement": (2, "pairs.folder={cbct} agreement.manual={cbct}/root-loss.csv"),
    "train-segmenter": (3, "scans.folder={scans} " + SEGMENTER),
    "train-bite-cnn": (
        3,
        "arches.folder={scans} patients.patients={n} " + trained("bite-simulated"),
    ),
    "paper-malocclusion": (3, "pairs.folder={scans} network.epochs=1 network.folds=3 " + LIGHT),
    "iotn-teaching": (12, "patients.patients={n} " + trained("teaching-grader")),
    "iotn-paper": (
        12,
        f"{GRADED} {both('weights=random', 'network', 'photo-network')} "
        + trained("network", "photo-network"),
    ),
    "train-incisors": (2, "volumes.folder={cbct} " + trained("incisors")),
    "learn-crowns": (3, "scans.folder={scans} crowns.credit=nobody"),
}
# These refuse the small input, because it has too little to learn from.
ONLY_LARGE = ("paper-malocclusion", "learn-crowns")


def simulate(times: int) -> dict[str, str]:
    """Writes the cohorts, and gives their folders."""
    for name, (options, patients) in COHORTS.items():
        line = f"simulate {options} --seed 1 --patients {patients * times} --out {name}{times}"
        measure(ROOT / "cuspid", *line.split())
    photos = sorted(Path(f"photos{times}").glob("*.png"))
    rows = "".join(f"{photo.stem},{1 + i % 10},{i % 7}\n" for i, photo in enumerate(photos))
    Path(f"photos{times}.csv").write_text("case,ac,overjet_mm\n" + rows)
    return {name: f"{name}{times}" for name in COHORTS}


def run(template: str, times: int, folders: dict[str, str]) -> Cost:
    patients, settings = TEMPLATES[template]
    words = [f"--set={one}" for one in shlex.split(settings.format(n=patients * times, **folders))]
    return measure(ROOT / "cuspid", "run", template, *words, "--out", tempfile.mkdtemp(dir="."))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("templates", nargs="*", help="all by default")
    chosen = parser.parse_args().templates or TEMPLATES
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        folders = {times: simulate(times) for times in (1, 10)}
        for template in chosen:
            small = "" if template in ONLY_LARGE else cell(run(template, 1, folders[1]))
            large = cell(run(template, 10, folders[10]))
            print(f"| `{template}` | {TEMPLATES[template][0]} | {small} | {large} |", flush=True)


if __name__ == "__main__":
    main()
