package cuspid.multihead;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.Bite;
import cuspid.data.BiteClasses;
import cuspid.data.BiteDiagnosis;
import cuspid.data.BiteTrait;
import cuspid.data.Model;
import cuspid.nn.ComputeConfig;
import cuspid.nn.DeviceSettings;
import cuspid.nn.TensorScope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Classifies a bite with a trained network. */
public final class BiteClassificationNode implements CaseNode<BiteClassificationNode.Settings> {
  static final Input<Bite> BITE = Input.of("bite", Bite.class);
  static final Output<BiteDiagnosis> DIAGNOSIS = Output.of("diagnosis", BiteDiagnosis.class);

  /** A class is borderline if its probability exceeds the next by less than this margin. */
  private static final double MIN_PROBABILITY_MARGIN = 0.2;

  record Settings(@Setting(help = "A model from multihead.train") Model model, DeviceSettings on) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "multihead.classify",
            Settings.class,
            "Classifies a bite from rendered views with a multi-head CNN")
        .citing(BiteNetwork.CITATION)
        .in(BITE)
        .out(DIAGNOSIS);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    ComputeConfig compute = settings.on().createComputeConfig(context);
    BiteNetwork network =
        context.shared(BiteNetwork.class, () -> BiteNetwork.loadModel(settings.model(), compute));
    Map<CameraView, int[]> views = network.renderViews(context.get(BITE));
    try (TensorScope _ = compute.openInferenceScope()) {
      BiteDiagnosis diagnosis =
          createDiagnosis(
              network.predictProbabilities(network.extractFeatures(views)), settings.model());
      diagnosis.notes().forEach(context::note);
      context.put(DIAGNOSIS, diagnosis);
    }
  }

  static BiteDiagnosis createDiagnosis(Map<BiteTrait, double[]> probabilities, Model model) {
    Set<BiteTrait> borderline = EnumSet.noneOf(BiteTrait.class);
    List<String> notes = new ArrayList<>();
    for (BiteTrait trait : BiteTrait.values()) {
      double[] sorted =
          Arrays.stream(probabilities.getOrDefault(trait, new double[0])).sorted().toArray();
      if (sorted.length == 0) {
        notes.add("Model " + model.name() + " has no " + trait.getKey() + " head.");
      } else if (sorted[sorted.length - 1] - sorted[sorted.length - 2] < MIN_PROBABILITY_MARGIN) {
        borderline.add(trait);
      }
    }
    BiteClasses classes =
        BiteTrait.toBiteClasses(
            trait -> BiteDiagnosis.argmax(probabilities.getOrDefault(trait, new double[0])));
    return new BiteDiagnosis(classes, null, probabilities, borderline, notes);
  }
}
