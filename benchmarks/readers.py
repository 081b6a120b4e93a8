"""Times `cuspid inspect` on large files beside the usual Python readers, in one run.

Needs Linux, trimesh, vtk, nibabel, SimpleITK and Pillow. See docs/performance.md.
"""

import sys
import tempfile
from pathlib import Path

from large_files import write_meshes, write_photos, write_volumes
from scans import ROOT, measure

# Each peer does what `inspect` does: a mesh's area, or the mean of the voxels or pixels.
PEERS = {
    "trimesh": "import trimesh; trimesh.load_mesh(files[0], process='.stl' in files[0]).area",
    "VTK": """
from vtkmodules import vtkFiltersCore, vtkIOLegacy, vtkIOXML
xml = files[0].endswith('.vtp')
reader = vtkIOXML.vtkXMLPolyDataReader() if xml else vtkIOLegacy.vtkPolyDataReader()
reader.SetFileName(files[0])
mass = vtkFiltersCore.vtkMassProperties()
mass.SetInputConnection(reader.GetOutputPort())
mass.GetSurfaceArea()""",
    "nibabel": "import nibabel, numpy; numpy.asanyarray(nibabel.load(files[0]).dataobj).mean()",
    "SimpleITK": """
import SimpleITK as itk
image = itk.ReadImage(itk.ImageSeriesReader.GetGDCMSeriesFileNames(files[0]))
itk.GetArrayViewFromImage(image).mean()""",
    "Pillow": """
from PIL import Image, ImageStat
for file in files:
    image = Image.open(file)
    image.draft('RGB', (1024, 768))
    ImageStat.Stat(image).mean""",
}
INPUTS = {
    "binary.stl": "trimesh",
    "text.stl": "trimesh",
    "text.obj": "trimesh",
    "binary.ply": "trimesh",
    "text.ply": "trimesh",
    "zlib.vtp": "VTK",
    "binary.vtk": "VTK",
    "cbct.nii": "nibabel",
    "cbct.nii.gz": "nibabel",
    "dicom": "SimpleITK",
    "photo*.jpg": "Pillow",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        write_meshes(work)
        write_volumes(work)
        write_photos(work)
        # The first start builds Cuspid.
        measure(ROOT / "cuspid", "--version")
        print(f"Cuspid starts in {measure(ROOT / 'cuspid', '--version').seconds:.2f} s")
        for pattern, peer in INPUTS.items():
            files = sorted(work.glob(pattern))
            ours = measure(ROOT / "cuspid", "inspect", *files)
            code = f"import sys; files = sys.argv[1:]\n{PEERS[peer]}"
            theirs = measure(sys.executable, "-c", code, *files)
            print(
                f"{pattern:13}Cuspid{ours.seconds:6.2f} s{ours.megabytes:6.0f} MB  "
                f"{peer:>10}{theirs.seconds:6.2f} s{theirs.megabytes:6.0f} MB"
                f"{theirs.seconds / ours.seconds:7.1f}x",
                flush=True,
            )


if __name__ == "__main__":
    main()
