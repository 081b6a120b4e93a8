package cuspid.external;

import static cuspid.external.ResultImportNode.LABELS;
import static cuspid.external.ResultImportNode.SCAN;

import cuspid.api.CaseContext;
import cuspid.api.NodeSpec;
import cuspid.api.Setting;
import cuspid.data.Jaw;
import cuspid.data.Scan;
import cuspid.io.labels.LabelScheme;
import java.io.IOException;

/** {@code external.segment}: runs a registered command or image on each scan. */
public final class ToolScanSegmentationNode extends ToolNode<ToolScanSegmentationNode.Settings> {
  /** The node's settings. */
  public record Settings(
      @Setting(help = "A name that was registered with cuspid tools add") String tool,
      @Setting(help = "Timeout for each scan", value = "600", unit = "s", min = 0.1)
          double timeLimit,
      @Setting(
              help = "Pass the scan in the arch frame instead of its file's frame",
              value = "false")
          boolean upright,
      @Setting(help = "Tooth numbering scheme of the tool", value = "auto") LabelScheme scheme)
      implements ToolNode.ToolSettings {}

  public ToolScanSegmentationNode() {
    this(ToolRegistry.ofUser());
  }

  ToolScanSegmentationNode(ToolRegistry registry) {
    super(registry);
  }

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "external.segment", Settings.class, "Segments teeth with a registered command or image")
        .in(SCAN)
        .out(LABELS);
  }

  @Override
  public void run(Settings settings, CaseContext context) throws IOException {
    Scan scan = context.get(SCAN);
    Jaw jaw = scan.jaw() == null ? scan.namedJaw() : scan.jaw();
    ExchangeDirectory exchange =
        ExchangeDirectory.ofScan(
            context.getWorkDirectory(), settings.upright ? scan.upright() : scan.mesh(), jaw);
    context.put(
        LABELS,
        runTool(
            settings,
            context,
            exchange,
            file -> CheckedLabelReader.read(file, scan, settings.scheme)));
  }
}
