"""Writes large made-up inputs with other programs than Cuspid, for benchmarks/readers.py."""

from pathlib import Path

import nibabel
import numpy as np
import SimpleITK
import trimesh
from PIL import Image
from vtkmodules.vtkIOGeometry import vtkSTLWriter
from vtkmodules.vtkIOLegacy import vtkPolyDataWriter
from vtkmodules.vtkIOPLY import vtkPLYReader, vtkPLYWriter
from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter

PHOTOS = 10


def write_meshes(folder: Path) -> None:
    """A wavy sheet of a million faces, in each format."""
    side = 708
    x, y = np.meshgrid(*[np.linspace(-30, 30, side + 1)] * 2)
    vertices = np.stack([x, y, 3 * np.sin(x) * np.cos(y)], axis=-1).reshape(-1, 3)
    corner = np.arange((side + 1) ** 2).reshape(side + 1, -1)[:-1, :-1].reshape(-1, 1)
    faces = (corner + np.array([0, 1, side + 1, 1, side + 2, side + 1])).reshape(-1, 3)
    mesh = trimesh.Trimesh(vertices, faces, process=False)
    for name in ("binary.stl", "binary.ply", "text.obj"):
        mesh.export(folder / name)
    reader = vtkPLYReader()
    reader.SetFileName(str(folder / "binary.ply"))
    writers = {
        "text.stl": vtkSTLWriter(),
        "text.ply": vtkPLYWriter(),
        "binary.vtk": vtkPolyDataWriter(),
        "zlib.vtp": vtkXMLPolyDataWriter(),
    }
    writers["text.ply"].SetFileTypeToASCII()
    writers["binary.vtk"].SetFileTypeToBinary()
    writers["zlib.vtp"].SetDataModeToBinary()
    writers["zlib.vtp"].SetCompressionLevel(1)
    for name, writer in writers.items():
        writer.SetInputConnection(reader.GetOutputPort())
        writer.SetFileName(str(folder / name))
        writer.Write()


def write_volumes(folder: Path) -> None:
    """530 x 530 x 370 noisy voxels of 16 bits, as NIfTI and as a DICOM series."""
    noise = np.random.default_rng(0).integers(0, 64, (370, 530, 530), dtype=np.int16)
    voxels = noise + (1000 * np.sin(np.arange(530) / 40)).astype(np.int16)
    for name in ("cbct.nii", "cbct.nii.gz"):
        nibabel.save(nibabel.Nifti1Image(voxels.T, np.diag([0.3, 0.3, 0.3, 1])), folder / name)
    (folder / "dicom").mkdir()
    writer = SimpleITK.ImageFileWriter()
    writer.KeepOriginalImageUIDOn()
    for k, plane in enumerate(voxels):
        image = SimpleITK.GetImageFromArray(plane)
        image.SetSpacing([0.3, 0.3])
        tags = {
            "0008|0060": "CT",
            "0020|000d": "1.2.3",
            "0020|000e": "1.2.3.4",
            "0020|0032": f"0\\0\\{0.3 * k:.1f}",
            "0020|0037": "1\\0\\0\\0\\1\\0",
        }
        for tag, value in tags.items():
            image.SetMetaData(tag, value)
        writer.SetFileName(str(folder / f"dicom/{k:03}.dcm"))
        writer.Execute(image)


def write_photos(folder: Path) -> None:
    """JPEG files of 12 megapixels, with grain."""
    random = np.random.default_rng(0)
    blots = Image.fromarray(random.integers(0, 240, (30, 40, 3), dtype=np.uint8))
    grain = random.integers(0, 16, (3000, 4000, 1), dtype=np.uint8)
    photo = Image.fromarray(np.asarray(blots.resize((4000, 3000))) + grain)
    for i in range(PHOTOS):
        photo.save(folder / f"photo{i}.jpg", quality=90)
