package cuspid.prepare;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.Bite;
import cuspid.data.CuspidException;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.dental.arch.ArchFrame;
import cuspid.dental.bite.BiteAssembler;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** Assembles an upper and a lower scan into the bite that classifiers take as input. */
public final class AlignBiteNode implements CaseNode<AlignBiteNode.Settings> {
  static final Input<Scan> UPPER = Input.of("upper", Scan.class);
  static final Input<Scan> LOWER = Input.of("lower", Scan.class);
  static final Input<ToothLabels> UPPER_LABELS = Input.optional("upper_labels", ToothLabels.class);
  static final Input<ToothLabels> LOWER_LABELS = Input.optional("lower_labels", ToothLabels.class);
  static final Output<Bite> BITE = Output.of("bite", Bite.class);

  record Settings(
      @Setting(
              value = "true",
              help =
                  "Reject jaws whose teeth do not fit; turn it off for a construction bite or a simulated jaw movement")
          boolean checkContacts) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "bite.align",
            Settings.class,
            "Estimates the bite frame of two oriented or labelled jaws, and rejects jaws that are not in occlusion")
        .in(UPPER, LOWER, UPPER_LABELS, LOWER_LABELS)
        .out(BITE);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    Optional<ToothLabels> upper = context.find(UPPER_LABELS);
    Optional<ToothLabels> lower = context.find(LOWER_LABELS);
    Bite bite =
        BiteAssembler.assembleBite(
            orientScan(context.get(UPPER), upper),
            orientScan(context.get(LOWER), lower),
            Stream.concat(upper.stream(), lower.stream()).toList());
    if (settings.checkContacts()) {
      BiteAssembler.requireIntercuspation(bite);
    }
    context.put(BITE, bite);
  }

  private static Scan orientScan(Scan scan, Optional<ToothLabels> labels) {
    if (labels.isPresent()
        && !Arrays.equals(labels.get().scan().mesh().vertices(), scan.mesh().vertices())) {
      throw new CuspidException(
          "the labels of a jaw belong to another scan: check the connections of upper_labels and lower_labels");
    }
    return scan.pose() == null ? labels.map(ArchFrame::orientScan).orElse(scan) : scan;
  }
}
