"""Runs the manual's `./cuspid` commands as they are written, page by page, on made-up files.

Needs Linux, trimesh, SimpleITK, Pillow and openpyxl, and about half an hour. `models pull` downloads.
GuideTest, SlurmTest and tests/check-install cover the plug-in guides, the cluster and the window.
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import stock

COMMAND = re.compile(r"^ *(\./cuspid .*)$|`(\./cuspid [^`]*)`", re.MULTILINE)
# A usage line, the window, or a cluster.
PASSED_OVER = re.compile(r" [A-Z]{4,}|^\S+ +(#|\S+\.\w+( +#.*)?$)|--on slurm|plugin install$")
CANCELLED = 130

# What the manual has its reader do before a command, by a word of that command.
BEFORE = {
    "resorption-cohort": "cp cbct/*.nii.gz drafts",
    "classify-bites": "./cuspid run paper-malocclusion --set pairs.folder=Bits2Bites --out study"
    " --set network.backbone=mobilenet-v2 --set network.weights=random --set network.epochs=1",
    "check my.yaml": r"sed -i 's/use: read.scans}/use: read.scans, folder: clinic}/' my.yaml",
}
# Stands in for an nnU-Net of .mha files, whose arguments are -i DIR -o DIR. One block is tooth 11.
NNUNET = f"""#!{sys.executable}
import sys, SimpleITK as itk
labels = itk.Cast(itk.ReadImage(sys.argv[2] + "/cbct_0000.mha") * 0, itk.sitkUInt8)
labels[50:65, 50:65, 50:100] = 11
itk.WriteImage(labels, sys.argv[4] + "/cbct.mha")
"""


def outcome(command: str, folder: Path, seconds: float) -> str:
    """A command that outlasts its time is cancelled as by Ctrl-C, and must have met no fault."""
    with subprocess.Popen(
        f"exec {command}",
        shell=True,
        cwd=folder,
        text=True,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            said = process.communicate(timeout=seconds)[1]
        except subprocess.TimeoutExpired:
            process.send_signal(signal.SIGINT)
            said = process.communicate()[1]
    if process.returncode == CANCELLED and not re.search("(?i)fail", said):
        return "began"
    return "ran" if process.returncode == 0 else f"FAILED ({said.strip()[-600:]})"


def check(page: Path, made: Path, seconds: float) -> list[str]:
    text = page.read_text(encoding="utf-8").replace("\\\n", "")
    commands = ["".join(groups) for groups in COMMAND.findall(text)]
    folder = made.with_name("page")
    shutil.copytree(made, folder, symlinks=True)
    outcomes = []
    for command in commands:
        if (
            PASSED_OVER.search(command)
            or "3d-iosseg" in command
            and not (made / "3d-iosseg").exists()
        ):
            outcomes.append("passed over")
        else:
            for step in (step for word, step in BEFORE.items() if word in command):
                subprocess.run(step, shell=True, cwd=folder, check=True, capture_output=True)
            outcomes.append(outcome(command, folder, seconds))
        print(f"{page.name}: {outcomes[-1]}: {command}", flush=True)
    shutil.rmtree(folder)
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, help="all by default")
    parser.add_argument("--iosseg", type=Path, help="the 3D-IOSSeg data, for commands that name it")
    parser.add_argument("--seconds", type=float, default=60, help="the time that a command gets")
    given = parser.parse_args()
    # A shell's background job ignores Ctrl-C, and so would the commands.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    pages = [page.resolve() for page in given.pages]
    pages = pages or [stock.ROOT / "README.md", *sorted(stock.ROOT.glob("docs/**/*.md"))]
    with tempfile.TemporaryDirectory() as name:
        made = Path(name, "made")
        made.mkdir()
        if given.iosseg:
            (made / "3d-iosseg").symlink_to(given.iosseg.resolve())
        os.chdir(made)
        os.environ |= {"CUSPID_HOME": f"{name}/home", "PATH": f"{name}:{os.environ['PATH']}"}
        stock.make()
        tool = Path(name, "nnUNetv2_predict")
        tool.write_text(NNUNET)
        tool.chmod(0o755)
        outcomes = [one for page in pages for one in check(page, made, given.seconds)]
    return int(any(one.startswith("FAILED") for one in outcomes))


if __name__ == "__main__":
    sys.exit(main())
