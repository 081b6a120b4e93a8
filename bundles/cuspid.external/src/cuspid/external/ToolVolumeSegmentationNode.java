package cuspid.external;

import cuspid.api.CaseContext;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.io.volume.OrthogonalGrids;
import cuspid.io.volume.VolumeFile;
import cuspid.io.volume.VoxelNumbering;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code external.outline}: runs a registered command or image on each CBCT. */
public final class ToolVolumeSegmentationNode
    extends ToolNode<ToolVolumeSegmentationNode.Settings> {
  private static final Input<Volume> VOLUME = Input.of("volume", Volume.class);
  private static final Output<LabelMap> LABELS = Output.of("labels", LabelMap.class);

  /** In millimetres: headers store single precision, and some programs round the values. */
  private static final double CORNER_TOLERANCE = 0.05;

  /** The node's settings. */
  public record Settings(
      @Setting(help = "A name that was registered with cuspid tools add") String tool,
      @Setting(help = "Timeout for each volume", value = "3600", unit = "s", min = 0.1)
          double timeLimit,
      @Setting(help = "Tooth numbering scheme of the tool", value = "auto")
          VoxelNumbering.VoxelLabelScheme scheme,
      @Setting(
              help = "Instead of scheme: a CSV table of label and tooth, or nnU-Net's dataset.json")
          Optional<Path> mapping,
      @Setting(
              help =
                  "The file format that the tool reads; by default nifti, and for a nnUNetv2_predict command all")
          Optional<VolumeExchangeFormat> format)
      implements ToolNode.ToolSettings {
    VoxelNumbering createNumbering() {
      return mapping.map(VoxelNumbering::readMapping).orElseGet(() -> VoxelNumbering.of(scheme));
    }
  }

  public ToolVolumeSegmentationNode() {
    this(ToolRegistry.ofUser());
  }

  ToolVolumeSegmentationNode(ToolRegistry registry) {
    super(registry);
  }

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "external.outline",
            Settings.class,
            "Segments the teeth in a CBCT volume with a registered command or image")
        .in(VOLUME)
        .out(LABELS);
  }

  @Override
  public List<Problem> check(Settings settings) {
    return Stream.of(
            super.check(settings),
            Problem.fromValidation(
                settings::createNumbering, "mapping", "Correct the mapping file"))
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public void run(Settings settings, CaseContext context) throws IOException {
    Volume volume = context.get(VOLUME);
    // nnU-Net reads only the files with the extension of its training set, and ignores the others.
    List<VolumeExchangeFormat> defaultFormats =
        getToolDescription(settings).contains("nnUNetv2_predict")
            ? List.of(VolumeExchangeFormat.values())
            : List.of(VolumeExchangeFormat.NIFTI);
    ExchangeDirectory exchange =
        ExchangeDirectory.ofVolume(
            context.getWorkDirectory(),
            volume,
            settings.format.map(List::of).orElse(defaultFormats));
    context.put(
        LABELS,
        runTool(settings, context, exchange, file -> readLabelMap(file, volume.grid(), settings)));
  }

  /**
   * A tool may permute or flip the axes, but labels on another grid may belong to another volume or
   * frame.
   */
  private static LabelMap readLabelMap(Path file, VoxelGrid grid, Settings settings) {
    VolumeFile result = VolumeFile.open(file);
    var corners = VolumeResampler.getCornerPoints(result.getGrid());
    VoxelGrid inputGrid = OrthogonalGrids.orthogonalize(grid);
    if (result.getGrid().getVoxelCount() != inputGrid.getVoxelCount()
        || !VolumeResampler.getCornerPoints(inputGrid).stream()
            .allMatch(expectedCorner ->
                corners.stream()
                    .anyMatch(corner -> corner.distance(expectedCorner) < CORNER_TOLERANCE))) {
      throw new CuspidException(
          "its voxel grid differs from the input's: copy the input's header to the result");
    }
    return VolumeResampler.resampleNearest(result.readLabelMap(settings.createNumbering()), grid);
  }
}
