"""Makes, from virtual patients, the files that the manual's commands name."""

import csv
import shutil
import subprocess
from pathlib import Path

import numpy as np
import openpyxl
import SimpleITK
import trimesh
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PATIENTS = [f"virtual-1-{number:03}" for number in range(1, 31)]


def cuspid(line: str) -> None:
    subprocess.run([ROOT / "cuspid", *line.split()], check=True, capture_output=True)


def write(name: str, rows: list[list[object]]) -> None:
    if name.endswith(".xlsx"):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(name)
    else:
        with Path(name).open("w", newline="") as file:
            csv.writer(file).writerows(rows)


def scans() -> None:
    cuspid("simulate --patients 2 --seed 1 --make scans --resolution 0.6 --out clinic")
    cuspid("simulate --patients 10 --seed 3 --make scans --resolution 0.8 --out Bits2Bites")
    for name in ("annotator-a", "annotator-b", "exports", "labelled-scans", "new"):
        shutil.copytree("Bits2Bites" if name == "labelled-scans" else "clinic", name)
    cuspid("segment clinic --out results")
    cuspid("run validation-study --set scans.folder=clinic --out study-results")
    for name, jaw in (("scan", "upper"), ("upper", "upper"), ("lower", "lower")):
        trimesh.load_mesh(f"clinic/{PATIENTS[0]}_{jaw}.ply").export(f"{name}.stl")
    cases = [[f"{one}_{jaw}", one] for one in PATIENTS[:2] for jaw in ("upper", "lower")]
    write("cases.csv", [["case", "patient"], *cases])
    for name in ("11.ply", "21.ply"):
        trimesh.creation.cone(radius=4, height=22).export(name)


def photos() -> None:
    cuspid(f"simulate --patients {len(PATIENTS)} --seed 1 --make photo --out photos")
    grades = [[one, 1 + i % 10, i % 7] for i, one in enumerate(PATIENTS)]
    for name in ("grades.xlsx", "clinic.xlsx"):
        write(name, [["case", "ac", "overjet_mm"], *grades])
    Image.open(f"photos/{PATIENTS[0]}.png").convert("RGB").save("front.jpg")
    cuspid(
        "run iotn-teaching --set patients.patients=60 --set teaching-grader.epochs=1 --out taught"
    )
    cuspid("models add taught/teaching-grader --name my-grader")


def volumes() -> None:
    cuspid("simulate --patients 2 --seed 1 --make cbct --voxel 0.4 --out cbct")
    for name, end in (("pairs.csv", "nii.gz"), ("outlines.csv", "labels.nii.gz")):
        pairs = [[one, f"cbct/{one}_T0.{end}", f"cbct/{one}_T1.{end}"] for one in PATIENTS[:2]]
        write(name, [["patient", "t0", "t1"], *pairs])
    for name, time in (("before", "T0"), ("after", "T1")):
        shutil.copy(f"cbct/{PATIENTS[0]}_{time}.labels.nii.gz", f"{name}.nii.gz")
        dicom(SimpleITK.ReadImage(f"cbct/{PATIENTS[0]}_{time}.nii.gz"), Path("dicom", name))
    Path("outlines").mkdir()
    for file in Path("cbct").glob("*.labels.nii.gz"):
        image = SimpleITK.ReadImage(file)
        fdi = SimpleITK.GetArrayFromImage(image).astype(np.int16)
        total = SimpleITK.GetImageFromArray(np.where(fdi > 0, 2 + fdi // 10 * 8 + fdi % 10, 0))
        total.CopyInformation(image)
        SimpleITK.WriteImage(total, f"outlines/{file.name.replace('.labels', '')}")
    header = ["patient", "tooth", "length_t0_mm", "length_t1_mm"]
    for name, patient in (("manual.csv", PATIENTS[0]), ("my-lengths.csv", "virtual-104-001")):
        lengths = [[patient, tooth, 21 + tooth / 10, 21.2] for tooth in (11, 12, 21, 22)]
        write(name, [header, *lengths])


def dicom(image: SimpleITK.Image, folder: Path) -> None:
    folder.mkdir(parents=True)
    writer = SimpleITK.ImageFileWriter()
    writer.KeepOriginalImageUIDOn()
    axes = np.reshape(image.GetDirection(), (3, 3)).T[:2].ravel()
    for k in range(image.GetDepth()):
        plane = image[:, :, k]
        tags = {
            "0008|0060": ["CT"],
            "0020|000d": ["1.2.3"],
            "0020|000e": ["1.2.3.4"],
            "0020|0032": [f"{x:.4f}" for x in image.TransformIndexToPhysicalPoint((0, 0, k))],
            "0020|0037": [f"{x:.4f}" for x in axes],
        }
        for tag, values in tags.items():
            plane.SetMetaData(tag, "\\".join(values))
        writer.SetFileName(str(folder / f"{k:03}.dcm"))
        writer.Execute(plane)


def make() -> None:
    """Fills the working folder."""
    scans()
    photos()
    volumes()
    shutil.copy("clinic/SIMULATED.txt", ".")
    shutil.copytree(ROOT / "examples", "examples")
    Path("cuspid").symlink_to(ROOT / "cuspid")
