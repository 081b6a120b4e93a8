package cuspid.io.volume;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The DICOM attributes that are parsed. All others, including patient identifiers, are skipped. */
enum DicomTag {
  TRANSFER_SYNTAX(0x00020010),
  DIRECTORY_RECORDS(0x00041220, true),
  REFERENCED_FILE_ID(0x00041500),
  IMAGE_TYPE(0x00080008),
  SOP_CLASS_UID(0x00080016),
  SLICE_THICKNESS(0x00180050),
  SPACING_BETWEEN_SLICES(0x00180088),
  SERIES_INSTANCE_UID(0x0020000e),
  IMAGE_POSITION_PATIENT(0x00200032),
  IMAGE_ORIENTATION_PATIENT(0x00200037),
  SLICE_LOCATION(0x00201041),
  PLANE_POSITION(0x00209113, true),
  PLANE_ORIENTATION(0x00209116, true),
  SAMPLES_PER_PIXEL(0x00280002),
  PHOTOMETRIC_INTERPRETATION(0x00280004),
  NUMBER_OF_FRAMES(0x00280008),
  ROWS(0x00280010),
  COLUMNS(0x00280011),
  PIXEL_SPACING(0x00280030),
  BITS_ALLOCATED(0x00280100),
  BITS_STORED(0x00280101),
  PIXEL_REPRESENTATION(0x00280103),
  RESCALE_INTERCEPT(0x00281052),
  RESCALE_SLOPE(0x00281053),
  PIXEL_MEASURES(0x00289110, true),
  PIXEL_VALUE_TRANSFORMATION(0x00289145, true),
  GRID_FRAME_OFFSET_VECTOR(0x3004000c),
  SHARED_FUNCTIONAL_GROUPS(0x52009229, true),
  PER_FRAME_FUNCTIONAL_GROUPS(0x52009230, true);

  private static final Map<Integer, DicomTag> BY_CODE =
      Stream.of(values()).collect(Collectors.toMap(tag -> tag.code, tag -> tag));

  final boolean sequence;
  private final int code;

  DicomTag(int code) {
    this(code, false);
  }

  DicomTag(int code, boolean sequence) {
    this.code = code;
    this.sequence = sequence;
  }

  static @Nullable DicomTag of(int code) {
    return BY_CODE.get(code);
  }
}
