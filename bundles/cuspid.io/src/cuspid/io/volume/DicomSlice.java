package cuspid.io.volume;

import cuspid.data.CuspidException;
import cuspid.data.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One frame of a DICOM file.
 *
 * @param name of its file in the {@link DicomFileSet}
 * @param position in DICOM patient coordinates (LPS)
 * @param location the Slice Location, or null
 * @param secondary whether its SOP class is that of a capture or a projection image
 * @param decodingError why its pixels cannot be decoded, or null
 */
record DicomSlice(
    String name,
    int frame,
    SliceGeometry geometry,
    Vec3 position,
    boolean hasPosition,
    @Nullable Double location,
    boolean secondary,
    @Nullable String decodingError) {
  /** Computed and digital radiography, secondary capture, and visible light. */
  private static final Pattern SECONDARY_SOP_CLASS =
      Pattern.compile("1\\.2\\.840\\.10008\\.5\\.1\\.4\\.1\\.1\\.(1|7|77)(\\..*)?");

  /**
   * The geometry shared by all slices of a volume. Vectors are in DICOM patient coordinates (LPS),
   * and empty if absent.
   */
  record SliceGeometry(
      String seriesUid,
      int columns,
      int rows,
      double[] directionCosines,
      double[] spacing,
      double thickness) {
    boolean isCompatibleWith(SliceGeometry other) {
      return columns == other.columns
          && rows == other.rows
          && isApproximatelyEqual(directionCosines, other.directionCosines)
          && isApproximatelyEqual(spacing, other.spacing);
    }

    private static boolean isApproximatelyEqual(double[] a, double[] b) {
      return a.length == b.length
          && IntStream.range(0, a.length).allMatch(i -> Math.abs(a[i] - b[i]) < 1e-3);
    }

    Vec3 getDirection(int axis) {
      return directionCosines.length < 6
          ? List.of(Vec3.X, Vec3.Y).get(axis)
          : VoxelGridFactory.toVector(directionCosines, 3 * axis).unit();
    }

    /** Pixel Spacing lists the row spacing first. */
    Vec3 getStep(int axis) {
      return getDirection(axis).times(spacing.length < 2 ? 1 : spacing[1 - axis]);
    }

    Vec3 getNormal() {
      return getDirection(0).cross(getDirection(1));
    }
  }

  static List<DicomSlice> createSlices(String name, DicomFile dicom) {
    int frameCount = dicom.getFrameCount();
    VoxelGridFactory.requireVolumeShape(
        dicom.getUnsignedShort(DicomTag.COLUMNS, 0),
        dicom.getUnsignedShort(DicomTag.ROWS, 0),
        frameCount);
    String decodingError = findDecodingError(dicom);
    boolean secondary =
        SECONDARY_SOP_CLASS.matcher(dicom.getString(DicomTag.SOP_CLASS_UID)).matches();
    double[] location = dicom.getDoubles(DicomTag.SLICE_LOCATION, 0);
    double[] offsets = dicom.getDoubles(DicomTag.GRID_FRAME_OFFSET_VECTOR, 0);
    boolean perFramePositions = frameCount == 1 || dicom.hasPerFramePositions();
    List<DicomSlice> slices = new ArrayList<>();
    for (int frame = 0; frame < frameCount; frame++) {
      double sliceSpacing = dicom.getDouble(DicomTag.SPACING_BETWEEN_SLICES, frame, 0);
      double thickness =
          sliceSpacing != 0 || frameCount == 1
              ? sliceSpacing
              : dicom.getDouble(DicomTag.SLICE_THICKNESS, frame, 0);
      SliceGeometry geometry =
          new SliceGeometry(
              dicom.getString(DicomTag.SERIES_INSTANCE_UID),
              dicom.getUnsignedShort(DicomTag.COLUMNS, 0),
              dicom.getUnsignedShort(DicomTag.ROWS, 0),
              dicom.getDoubles(DicomTag.IMAGE_ORIENTATION_PATIENT, frame),
              dicom.getDoubles(DicomTag.PIXEL_SPACING, frame),
              thickness);
      double[] declaredPosition = dicom.getDoubles(DicomTag.IMAGE_POSITION_PATIENT, frame);
      Vec3 position =
          declaredPosition.length < 3 ? Vec3.ZERO : VoxelGridFactory.toVector(declaredPosition, 0);
      double offset =
          offsets.length == frameCount ? offsets[frame] - offsets[0] : frame * thickness;
      boolean hasPosition =
          perFramePositions
              ? declaredPosition.length >= 3
              : offsets.length == frameCount || thickness != 0;
      slices.add(
          new DicomSlice(
              name,
              frame,
              geometry,
              perFramePositions ? position : position.plus(geometry.getNormal().times(offset)),
              hasPosition,
              frameCount == 1 && location.length > 0 ? Double.valueOf(location[0]) : null,
              secondary,
              decodingError));
    }
    return slices;
  }

  /** The error is deferred, because the image may not be part of the volume. */
  private static @Nullable String findDecodingError(DicomFile dicom) {
    try {
      DicomPixelDecoder.checkDecodable(dicom);
      return null;
    } catch (CuspidException e) {
      return e.getMessage();
    }
  }

  /** Returns this slice at its Slice Location along the normal. */
  DicomSlice moveToLocation() {
    return location == null
        ? this
        : new DicomSlice(
            name,
            frame,
            geometry,
            position
                .projectOntoPlane(geometry.getNormal())
                .plus(geometry.getNormal().times(location)),
            true,
            location,
            secondary,
            decodingError);
  }

  String formatName() {
    return name + (frame > 0 ? " (frame " + (frame + 1) + ")" : "");
  }
}
