package cuspid.io.volume;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.LabelLayer;
import cuspid.data.LabelMap;
import cuspid.data.LabelSchema;
import cuspid.data.VoxelGrid;
import cuspid.io.InputFiles;
import cuspid.io.NamedColumnTable;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Maps the labels of a label map to FDI tooth numbers. */
public final class VoxelNumbering {
  public static final VoxelNumbering AUTO = of(VoxelLabelScheme.AUTO);

  static final int LABEL_LIMIT = 1 << 16;

  /** An image with more distinct values is an intensity image. */
  private static final int MAX_DISTINCT_LABELS = 200;

  private static final int PERMANENT_TOOTH_COUNT = 32;

  private final byte[] fdiByLabel = new byte[LABEL_LIMIT];
  private final Map<Integer, String> labelNames = new HashMap<>();
  private final boolean autoDetected;

  /** Whether a mapping file assigns the teeth, which overrides segment names. */
  private boolean userMapping;

  /** The supported tooth numbering schemes of label maps. */
  public enum VoxelLabelScheme {
    /** FDI if the labels are unambiguous. */
    AUTO,
    /** FDI, with pulps as FDI plus 100; all other labels are background. */
    FDI,
    UNIVERSAL,
    /** The teeth task of TotalSegmentator. Pulp labels map to their teeth. */
    TOTALSEGMENTATOR
  }

  private VoxelNumbering(boolean autoDetected) {
    this.autoDetected = autoDetected;
  }

  public static VoxelNumbering of(VoxelLabelScheme scheme) {
    VoxelNumbering numbering = new VoxelNumbering(scheme == VoxelLabelScheme.AUTO);
    byte[] lookupTable = numbering.fdiByLabel;
    switch (scheme) {
      case AUTO, FDI -> {
        for (int fdi : IntStream.range(0, Fdi.LIMIT).filter(Fdi::isTooth).toArray()) {
          lookupTable[fdi] = (byte) fdi;
          lookupTable[fdi + StructureNames.PULP_OFFSET] = (byte) fdi;
          numbering.labelNames.put(fdi + StructureNames.PULP_OFFSET, "pulp " + fdi);
        }
      }
      case UNIVERSAL -> {
        for (int i = 0; i < PERMANENT_TOOTH_COUNT; i++) {
          lookupTable[1 + i] =
              (byte) Fdi.at(i < Fdi.POSITIONS ? Jaw.UPPER : Jaw.LOWER, i % Fdi.POSITIONS);
        }
      }
      case TOTALSEGMENTATOR -> {
        for (int i = 0; i < PERMANENT_TOOTH_COUNT; i++) {
          lookupTable[11 + i] = (byte) (11 + i / 8 * 10 + i % 8);
          lookupTable[46 + i] = lookupTable[11 + i];
        }
        numbering.labelNames.putAll(StructureNames.getTotalSegmentatorNames(lookupTable));
      }
    }
    if (scheme == VoxelLabelScheme.AUTO) {
      numbering.labelNames.putAll(StructureNames.getToothFairy3Names());
    }
    return numbering;
  }

  /**
   * Reads a table with the columns {@code label} and {@code tooth}, or nnU-Net's {@code
   * dataset.json}. Unlisted labels are background.
   */
  public static VoxelNumbering readMapping(Path file) {
    VoxelNumbering numbering = parseMapping(file);
    numbering.userMapping = true;
    return numbering;
  }

  private static VoxelNumbering parseMapping(Path file) {
    if ("json".equals(InputFiles.getExtension(file))) {
      return fromDatasetJson(file)
          .orElseThrow(() ->
              new CuspidException(
                  file
                      + ": its label names are neither tooth names nor FDI numbers; provide a table with the columns label and tooth"));
    }
    NamedColumnTable mappingTable = NamedColumnTable.readTable(file, "label", "tooth");
    VoxelNumbering numbering = new VoxelNumbering(false);
    for (NamedColumnTable.NamedRow row : mappingTable.getRows()) {
      double label = row.getDouble("label", "value");
      if (!(label >= 1 && label < LABEL_LIMIT && label == (int) label)) {
        throw row.createException("label must be an integer from 1 to " + (LABEL_LIMIT - 1));
      }
      int tooth = row.getFdiNumber();
      if (numbering.fdiByLabel[(int) label] != 0 && numbering.fdiByLabel[(int) label] != tooth) {
        throw row.createException("this label is already mapped to another tooth");
      }
      numbering.fdiByLabel[(int) label] = (byte) tooth;
    }
    return numbering;
  }

  private static Optional<VoxelNumbering> fromDatasetJson(Path datasetJson) {
    DatasetJson dataset = DatasetJson.readFile(datasetJson);
    dataset.fdiByLabel.keySet().removeIf(label -> label >= LABEL_LIMIT);
    return dataset.fdiByLabel.isEmpty()
        ? Optional.empty()
        : Optional.of(ofNames(dataset.names, dataset.fdiByLabel));
  }

  static VoxelNumbering ofNames(Map<Integer, String> names, Map<Integer, Integer> fdiByLabel) {
    VoxelNumbering numbering = new VoxelNumbering(false);
    fdiByLabel.forEach((label, tooth) -> numbering.fdiByLabel[label] = tooth.byteValue());
    numbering.labelNames.putAll(names);
    return numbering;
  }

  /** Returns a voxel value as a label, or throws if it is none. */
  static int toLabel(float value) {
    int label = Math.round(value);
    if (label < 0 || label >= LABEL_LIMIT || !(Math.abs(value - label) < 0.01)) {
      throw new CuspidException("contains intensities such as " + value + ", not labels");
    }
    return label;
  }

  boolean isAutoDetected() {
    return autoDetected;
  }

  boolean isUserMapping() {
    return userMapping;
  }

  /** Returns the FDI number of {@code label}, or 0. */
  int getTooth(int label) {
    return fdiByLabel[label];
  }

  /** The {@code dataset.json} of a label map takes precedence over auto-detection. */
  VoxelNumbering resolveForLabelMap(Path labelMap) {
    return autoDetected
        ? DatasetJson.findForLabelMap(labelMap)
            .flatMap(VoxelNumbering::fromDatasetJson)
            .orElse(this)
        : this;
  }

  /**
   * Returns the byte to store for each label: the label itself if it is kept, or else its tooth.
   */
  byte[] createLookupTable() {
    if (!keepsOriginalLabels()) {
      return fdiByLabel;
    }
    byte[] lookup = new byte[LABEL_LIMIT];
    createSchema(_ -> true).labels().forEach(label -> lookup[label.value()] = (byte) label.value());
    return lookup;
  }

  /**
   * Wraps voxels that were stored through {@link #createLookupTable}. The original labels take a
   * second array, so they are kept only if FDI numbers alone would lose one of them.
   */
  LabelMap createLabelMap(VoxelGrid grid, byte[] voxels, boolean[] present) {
    if (!keepsOriginalLabels()) {
      return new LabelMap(grid, voxels);
    }
    LabelSchema schema = createSchema(label -> present[label]);
    if (schema.hasOtherStructures()) {
      LabelSchema fullSchema = createSchema(_ -> true);
      return LabelMap.of(
          grid,
          new LabelLayer(
              autoDetected ? StructureNames.removeUnpairedSides(fullSchema, present) : fullSchema,
              voxels));
    }
    if (schema.labels().stream().anyMatch(label -> label.value() != fdiByLabel[label.value()])) {
      for (int i = 0; i < voxels.length; i++) {
        voxels[i] = fdiByLabel[Byte.toUnsignedInt(voxels[i])];
      }
    }
    return new LabelMap(grid, voxels);
  }

  private boolean keepsOriginalLabels() {
    return !labelNames.isEmpty()
        && IntStream.range(LabelSchema.MAX_VALUE + 1, LABEL_LIMIT)
            .allMatch(label -> fdiByLabel[label] == 0);
  }

  private LabelSchema createSchema(IntPredicate included) {
    return new LabelSchema(
        IntStream.rangeClosed(1, LabelSchema.MAX_VALUE)
            .filter(included)
            .filter(label -> fdiByLabel[label] != 0 || labelNames.containsKey(label))
            .mapToObj(label ->
                new LabelSchema.Label(
                    label,
                    labelNames.getOrDefault(label, Byte.toString(fdiByLabel[label])),
                    fdiByLabel[label] == 0 ? null : Integer.valueOf(fdiByLabel[label])))
            .toList());
  }

  /** Throws if the distinct {@code labels} of a file cannot reliably be interpreted as teeth. */
  void validateLabels(int[] labels) {
    if (labels.length > MAX_DISTINCT_LABELS) {
      throw new CuspidException(
          "contains " + labels.length + " distinct values: intensities, not labels");
    }
    int[] nonToothLabels = Arrays.stream(labels).filter(label -> fdiByLabel[label] == 0).toArray();
    // Universal numbers end at 32, so a higher tooth label implies that the low labels are other
    // anatomy.
    boolean toothFairy =
        Arrays.stream(nonToothLabels).allMatch(labelNames::containsKey)
            && Arrays.stream(labels)
                .anyMatch(label -> label > PERMANENT_TOOTH_COUNT && fdiByLabel[label] != 0);
    if (autoDetected && nonToothLabels.length > 0 && !toothFairy) {
      String examples =
          Arrays.stream(nonToothLabels)
              .limit(12)
              .mapToObj(Integer::toString)
              .collect(Collectors.joining(", "));
      throw new CuspidException(
          "some of its labels are not FDI numbers ("
              + examples
              + "): set scheme to fdi, universal or totalsegmentator, or set mapping");
    }
    if (nonToothLabels.length == labels.length) {
      throw new CuspidException("none of its voxels is labelled as a tooth");
    }
  }
}
