"""Writes one small oblique volume in each format, with SimpleITK, nibabel and pydicom."""

from pathlib import Path

import imagecodecs
import nibabel
import numpy as np
import pydicom
import SimpleITK as sitk
from pydicom import Dataset, uid
from pydicom.encaps import encapsulate

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "bundles/cuspid.io/src_test/cuspid/io/volume/samples"
VALUES = (np.arange(4 * 6 * 7) * 7919 % 4001 - 1000).astype(np.int16).reshape(4, 6, 7)
SPACING = np.array([0.3, 0.4, 0.5])
ORIGIN = np.array([10.0, -20.0, 30.0])
AXES = np.array([[0.6, 0.8, 0], [-0.48, 0.36, 0.8], [0.64, -0.48, 0.6]])


def item(**attributes: object) -> Dataset:
    data = Dataset()
    for keyword, value in attributes.items():
        setattr(data, keyword, value)
    return data


def position(index: int) -> list[float]:
    return [round(float(x), 6) for x in ORIGIN + index * SPACING[2] * AXES[2]]


def dicom(name: str, syntax: uid.UID, pixels: bytes, **attributes: object) -> None:
    data = item(
        SOPClassUID=uid.CTImageStorage,
        SOPInstanceUID="1.2.3.4",
        SeriesInstanceUID="1.2.3",
        PatientName="Example^Erika",
        Rows=6,
        Columns=7,
        SamplesPerPixel=1,
        PhotometricInterpretation="MONOCHROME2",
        BitsAllocated=16,
        BitsStored=16,
        HighBit=15,
        PixelData=pixels,
        **attributes,
    )
    data.file_meta = pydicom.FileMetaDataset(item(TransferSyntaxUID=syntax))
    (FOLDER / name).parent.mkdir(exist_ok=True)
    data.save_as(FOLDER / name, enforce_file_format=True)


def multiframe(name: str, syntax: uid.UID, pixels: bytes, intercept: int) -> None:
    shared = item(
        PixelMeasuresSequence=[item(PixelSpacing=[0.4, 0.3])],
        PlaneOrientationSequence=[item(ImageOrientationPatient=AXES[:2].ravel().tolist())],
        PixelValueTransformationSequence=[item(RescaleSlope=1, RescaleIntercept=intercept)],
    )
    frames = [
        item(PlanePositionSequence=[item(ImagePositionPatient=position(k))]) for k in range(4)
    ]
    dicom(
        name,
        syntax,
        pixels,
        NumberOfFrames=4,
        PixelRepresentation=int(intercept == 0),
        SharedFunctionalGroupsSequence=[shared],
        PerFrameFunctionalGroupsSequence=frames,
    )


def main() -> None:
    image = sitk.GetImageFromArray(VALUES)
    image.SetSpacing(SPACING.tolist())
    image.SetOrigin(ORIGIN.tolist())
    image.SetDirection(AXES.T.ravel().tolist())
    for name in ("itk.nii.gz", "itk.nrrd", "itk.mha", "itk.mhd"):
        sitk.WriteImage(image, str(FOLDER / name), useCompression=name != "itk.mhd")
    affine = nibabel.load(FOLDER / "itk.nii.gz").affine
    second = nibabel.Nifti2Image(VALUES.T, None)
    second.set_qform(affine, code=1)
    nibabel.save(second, FOLDER / "qform-2.nii")

    raised = (VALUES + 1000).astype(np.uint16)
    for k in range(4):
        jpeg = imagecodecs.jpeg8_encode(raised[k], lossless=True, predictor=1, bitspersample=16)
        dicom(
            f"series/{(3 * k + 2) % 4}",
            uid.JPEGLosslessSV1,
            encapsulate([jpeg]),
            PixelRepresentation=0,
            RescaleSlope=1,
            RescaleIntercept=-1000,
            PixelSpacing=[0.4, 0.3],
            ImageOrientationPatient=AXES[:2].ravel().tolist(),
            ImagePositionPatient=position(k),
        )
    jpegs = [
        imagecodecs.jpeg8_encode(raised[k], lossless=True, predictor=4 + k, bitspersample=16)
        for k in range(4)
    ]
    multiframe("jpeg.dcm", uid.JPEGLossless, encapsulate(jpegs, fragments_per_frame=2), -1000)
    streams = [imagecodecs.jpeg2k_encode(s, codecformat="j2k", reversible=True) for s in VALUES]
    multiframe("jpeg-2000.dcm", uid.JPEG2000Lossless, encapsulate(streams), 0)
    multiframe("implicit.dcm", uid.ImplicitVRLittleEndian, VALUES.tobytes(), 0)


if __name__ == "__main__":
    main()
