package cuspid.orient;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.CuspidException;
import cuspid.data.Jaw;
import cuspid.data.Model;
import cuspid.data.Scan;
import cuspid.dental.arch.LengthUnit;
import cuspid.nn.ComputeConfig;
import cuspid.nn.DeviceSettings;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Attaches a pose and a jaw to a scan, without modifying its mesh. */
public final class ScanOrientationNode implements CaseNode<ScanOrientationNode.Settings> {
  private static final Input<Scan> SCAN = Input.of("scan", Scan.class);
  private static final Output<Scan> ORIENTED = Output.of("scan", Scan.class);

  /** The minimum fraction of the crown area that must be classified as one jaw. */
  private static final double MIN_MAJORITY_FRACTION = 0.65;

  /** The node's settings. */
  public record Settings(
      @Setting(help = "The jaw; by default it is predicted from the crown shapes")
          Optional<Jaw> jaw,
      @Setting(help = "The file's unit; by default the one in which crowns are detected")
          Optional<LengthUnit> units,
      @Setting(value = "scan-pose", help = "The pose estimation model") Model poseModel,
      @Setting(
              value = "crown-finder",
              help = "The model that detects crowns and classifies their jaw")
          Model crownModel,
      DeviceSettings on) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "scan.orient",
            Settings.class,
            "Estimates a scan's pose, unit and jaw, and rejects a mesh that is not a dental arch")
        .in(SCAN)
        .out(ORIENTED);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    ComputeConfig compute = settings.on().createComputeConfig(context);
    OrientationEstimator estimator =
        context.shared(
            OrientationEstimator.class,
            () ->
                OrientationEstimator.loadModels(
                    settings.poseModel(), settings.crownModel(), compute));
    Scan scan = context.get(SCAN);
    ConnectedComponents components = ConnectedComponents.of(scan.mesh());
    OrientationEstimator.OrientationHypothesis orientation =
        estimator.estimateOrientation(
            scan.mesh(), components.getLargeComponents(), settings.units());
    Jaw jaw = settings.jaw().orElseGet(() -> resolveJaw(orientation.crownArea(), scan.namedJaw()));
    if (jaw != orientation.crownArea().getMajorityJaw()) {
      context.note(
          "Numbered as the "
              + jaw.label()
              + " jaw, as specified, although the crown shapes indicate the other jaw.");
    }
    if (orientation.unit() != LengthUnit.MM) {
      context.note(
          "The file's unit is taken as "
              + orientation.unit().name().toLowerCase(Locale.ROOT)
              + ".");
    }
    context.put(
        ORIENTED,
        scan.withOrientation(orientation.pose(), jaw, orientation.insideOut())
            .withDebris(components.findDebrisFaces(orientation.pose())));
  }

  private static Jaw resolveJaw(
      CrownPatchNetwork.CrownAreaEstimate crownArea, @Nullable Jaw jawFromFileName) {
    if (crownArea.getMajorityFraction() < MIN_MAJORITY_FRACTION) {
      if (jawFromFileName != null) {
        return jawFromFileName;
      }
      throw new CuspidException(
          "the crown shapes do not clearly indicate the upper or lower jaw: specify the jaw (--jaw),"
              + " or put upper or lower in the file's name");
    }
    if (jawFromFileName != null && jawFromFileName != crownArea.getMajorityJaw()) {
      throw new CuspidException(
          "its name says %s jaw, but its teeth look like %s ones: rename it, or specify the jaw (--jaw)"
              .formatted(jawFromFileName.label(), crownArea.getMajorityJaw().label()));
    }
    return crownArea.getMajorityJaw();
  }
}
