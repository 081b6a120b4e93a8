"""Times each command on a usual input and on ten times as much, all of it simulated.

Needs Linux, numpy and trimesh. See docs/performance.md.
"""

import argparse
import os
import shlex
import tempfile
from pathlib import Path

from scans import ROOT, Cost, measure

# In a command, {n} is 1 or 10. `cohort{n}` holds n patients, and `fine{n}` one with n times the faces.
COMMANDS = {
    "simulate, patients": "simulate --patients {n} --seed 1 --out cohort{n}",
    "simulate, faces": "simulate --patients 1 --seed 1 --make scans --resolution {edge} --out fine{n}",
    "inspect, faces": "inspect {upper} --json",
    "segment, faces": "segment {upper} --out {out}",
    "segment, patients": "segment cohort{n} --out labels{n}",
    "compare, patients": "compare --reference cohort{n} --candidate ours=labels{n} --out {out}",
    "validation-study, patients": "run validation-study --set scans.folder=cohort{n} --out {out}",
    "bite, faces": "bite {upper} {lower} --out {out}",
    "bite, patients": "run bite --set scans.folder=cohort{n} --out {out}",
    "iotn --bite, faces": "iotn --bite {upper} {lower} --out {out}",
    "iotn, 1,000 rows": "iotn --measurements rows{n}.csv --out {out}",
    "length, patients": "length {maps} --json",
    "resorption --labels, patients": "run resorption --set pairs.folder=cohort{n} --out {out}",
    "demo, patients": "run demo --set scans.patients={n} --out {out}",
}
WITHOUT_INPUT = ["--help", "nodes", "models", "tools", "doctor", "plugin list", "check demo"]


def run(command: str, times: int = 1) -> Cost:
    patient = f"fine{times}/virtual-1-001"
    filled = command.format(
        n=times,
        edge=0.3 / times**0.5,
        upper=f"{patient}_upper.ply",
        lower=f"{patient}_lower.ply",
        maps=shlex.join(map(str, Path(f"cohort{times}").glob("*_T0.labels.nii.gz"))),
        out=tempfile.mkdtemp(dir="."),
    )
    return measure(ROOT / "cuspid", *shlex.split(filled))


def cell(cost: Cost) -> str:
    return f"{cost.seconds:.1f} s, {cost.megabytes / 1024:.2f} GB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="a new folder in which the files stay")
    keep = parser.parse_args().keep
    with tempfile.TemporaryDirectory() as scratch:
        if keep:
            keep.mkdir()
        os.chdir(keep or scratch)
        for times in (1, 10):
            rows = (f"c{i},{i % 19 - 6},{i % 11 - 3},{i % 7}\n" for i in range(1000 * times))
            header = "case,overjet_mm,overbite_mm,displacement_mm\n"
            Path(f"rows{times}.csv").write_text(header + "".join(rows))
        # The first start builds Cuspid.
        run("--help")
        for command in WITHOUT_INPUT:
            print(f"| `{command}` | {cell(run(command))} | |", flush=True)
        for name, command in COMMANDS.items():
            print(f"| {name} | {cell(run(command))} | {cell(run(command, 10))} |", flush=True)


if __name__ == "__main__":
    main()
