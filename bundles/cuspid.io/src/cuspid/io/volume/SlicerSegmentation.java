package cuspid.io.volume;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.LabelSchema;
import cuspid.data.VoxelGrid;
import cuspid.io.InputLimit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntBinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The segments of a 3D Slicer {@code .seg.nrrd}. A segment's name identifies it; its label value is
 * only a storage key, which is unique within its layer.
 */
final class SlicerSegmentation {
  private static final Pattern DEFAULT_NAME =
      Pattern.compile("(?i)((segment|label)[ _]?\\d*(_\\d+)?)?");

  private final List<Segment> segments = new ArrayList<>();
  private final int layerCount;
  private final VoxelGrid storedGrid;
  private final VoxelGrid grid;
  private final VoxelSource interleavedVoxels;

  /** The index in {@code segments}, by layer and label value; -1 where there is none. */
  private final int[][] segmentIndices;

  private record Segment(String name, int layer, int value) {}

  /** One layer of voxels, and the meaning of its labels. */
  record MergedLabels(VoxelSource voxels, VoxelNumbering numbering) {}

  SlicerSegmentation(
      TextHeader header, VoxelGrid storedGrid, int layerCount, VoxelSource interleavedVoxels) {
    this.storedGrid = storedGrid;
    grid = SlicerReferenceGrid.findGrid(header, storedGrid);
    this.layerCount = layerCount;
    this.interleavedVoxels = interleavedVoxels;
    segmentIndices = new int[layerCount][0];
    for (int index = 0; hasSegment(header, index); index++) {
      InputLimit.SEGMENTS.checkCount(index + 1L);
      String prefix = "Segment" + index + "_";
      // Before Slicer 4.11, each segment is a binary layer of its own.
      long layer = header.getLong(prefix + "Layer:=", layerCount > 1 ? index : 0);
      long value = header.getLong(prefix + "LabelValue:=", 1);
      if (layer < 0 || layer >= layerCount || value < 1 || value >= VoxelNumbering.LABEL_LIMIT) {
        throw new CuspidException(
            "segment %d has the invalid layer %d or label value %d".formatted(index, layer, value));
      }
      segments.add(
          new Segment(header.findField(prefix + "Name:=").orElse(""), (int) layer, (int) value));
    }
    for (int layer = 0; layer < layerCount; layer++) {
      segmentIndices[layer] = createIndexTable(layer);
    }
  }

  static boolean hasSegment(TextHeader header, int index) {
    return header.findField("Segment" + index + "_ID:=", "Segment" + index + "_Name:=").isPresent();
  }

  private int[] createIndexTable(int layer) {
    int maxValue =
        segments.stream().filter(s -> s.layer == layer).mapToInt(Segment::value).max().orElse(0);
    int[] table = IntStream.rangeClosed(0, maxValue).map(_ -> -1).toArray();
    for (int index = 0; index < segments.size(); index++) {
      if (segments.get(index).layer == layer) {
        table[segments.get(index).value] = index;
      }
    }
    return table;
  }

  VoxelGrid getGrid() {
    return grid;
  }

  /** Returns the highest stored value of each voxel's layers. */
  VoxelSource getStoredValues() {
    return mergeLayers((_, value) -> value);
  }

  /**
   * Relabels the voxels by segment name: a tooth as its FDI number, and its pulp as 100 more. Where
   * layers overlap, a pulp precedes a tooth, a tooth precedes other structures, and a later segment
   * an earlier one.
   *
   * @param numbering interprets the numbers in names, and the values of unnamed segments
   * @return empty if the label values apply, because no name identifies a tooth
   */
  Optional<MergedLabels> resolveSegments(VoxelNumbering numbering) {
    if (segments.stream().allMatch(segment -> ToothNameParser.parseTooth(segment.name) == 0)) {
      requireDistinctValues();
      return Optional.empty();
    }
    Map<Integer, String> names = new HashMap<>();
    Map<Integer, Integer> fdiByLabel = new HashMap<>();
    // Each entry has the precedence in its high bits and the label in its low 16; 0 if ambiguous.
    int[] rankedLabels = new int[segments.size()];
    for (int index = 0; index < segments.size(); index++) {
      Segment segment = segments.get(index);
      int tooth = identifyTooth(segment, numbering);
      boolean pulp = ToothNameParser.isPulp(segment.name) || isUnnamedPulp(segment);
      if (tooth > 0) {
        int label = pulp ? tooth + StructureNames.PULP_OFFSET : tooth;
        names.put(label, (pulp ? "pulp " : "") + tooth);
        fdiByLabel.put(label, tooth);
        rankedLabels[index] = (pulp ? 3 : 2) << 28 | index << 16 | label;
      } else if (!numbering.isAutoDetected() || !isAmbiguous(segment)) {
        int label = findFreeLabel(names);
        names.put(label, segment.name.isBlank() ? "segment " + index : segment.name);
        rankedLabels[index] = 1 << 28 | index << 16 | label;
      }
    }
    return Optional.of(
        new MergedLabels(
            mergeLayers((layer, value) -> getRankedLabel(rankedLabels, layer, value)),
            VoxelNumbering.ofNames(names, fdiByLabel)));
  }

  private void requireDistinctValues() {
    if (segments.stream().map(Segment::value).distinct().count() < segments.size()) {
      throw new CuspidException(
          "its layers share label values and no segment is named as a tooth; name each by its FDI number");
    }
  }

  private int identifyTooth(Segment segment, VoxelNumbering numbering) {
    if (DEFAULT_NAME.matcher(segment.name).matches()) {
      // Slicer names the labels of an imported map after their values, but also numbers new
      // segments consecutively from 1.
      boolean consecutive =
          segments.stream()
                  .filter(s -> s.layer == segment.layer && s.value <= segment.value)
                  .count()
              == segment.value;
      return segment.name.matches("\\D+" + segment.value)
              && !(consecutive && numbering.isAutoDetected())
          ? numbering.getTooth(segment.value)
          : 0;
    }
    int number = ToothNameParser.parseNumber(segment.name);
    if (number > 0) {
      return numbering.getTooth(number);
    }
    int tooth = ToothNameParser.parseTooth(segment.name);
    return Fdi.isTooth(tooth) ? tooth : 0;
  }

  private static boolean isUnnamedPulp(Segment segment) {
    return segment.value > StructureNames.PULP_OFFSET
        && DEFAULT_NAME.matcher(segment.name).matches();
  }

  private static boolean isAmbiguous(Segment segment) {
    return DEFAULT_NAME.matcher(segment.name).matches()
        || ToothNameParser.parseTooth(segment.name) > 0
        || ToothNameParser.mentionsTooth(segment.name);
  }

  /** Counts down, so that no structure takes the label of a tooth, a pulp or published anatomy. */
  private static int findFreeLabel(Map<Integer, String> names) {
    return IntStream.iterate(LabelSchema.MAX_VALUE, label -> label > 0, label -> label - 1)
        .filter(
            label -> !names.containsKey(label) && !Fdi.isTooth(label % StructureNames.PULP_OFFSET))
        .findFirst()
        .orElseThrow(() -> new CuspidException("it has too many segments that are not teeth"));
  }

  private int getRankedLabel(int[] rankedLabels, int layer, int value) {
    int index = value < segmentIndices[layer].length ? segmentIndices[layer][value] : -1;
    if (index < 0) {
      throw new CuspidException(
          "label value %d of layer %d belongs to no segment".formatted(value, layer));
    }
    if (rankedLabels[index] == 0) {
      throw new CuspidException(
          "segment '%s' is ambiguous; rename it to its FDI number or to the structure that it is, or set scheme"
              .formatted(segments.get(index).name));
    }
    return rankedLabels[index];
  }

  /**
   * Gives each voxel the low 16 bits of the highest rank among its layers.
   *
   * @param rank of a layer and its non-zero value
   */
  private VoxelSource mergeLayers(IntBinaryOperator rank) {
    VoxelSource merged =
        sink ->
            interleavedVoxels.readVoxels(
                new VoxelSource.VoxelSink() {
                  private int layer;
                  private int highestRank;

                  @Override
                  public void accept(float[] values, int count) {
                    int mergedCount = 0;
                    for (int i = 0; i < count; i++) {
                      if (values[i] != 0) {
                        int value = VoxelNumbering.toLabel(values[i]);
                        highestRank = Math.max(highestRank, rank.applyAsInt(layer, value));
                      }
                      if (++layer == layerCount) {
                        values[mergedCount++] = highestRank & 0xffff;
                        layer = 0;
                        highestRank = 0;
                      }
                    }
                    sink.accept(values, mergedCount);
                  }
                });
    return SlicerReferenceGrid.padVoxels(merged, storedGrid, grid);
  }
}
