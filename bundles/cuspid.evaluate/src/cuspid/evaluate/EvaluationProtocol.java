package cuspid.evaluate;

import cuspid.api.Setting;
import java.util.List;
import java.util.Locale;

/** The settings of {@link ToothSegmentationEvaluationNode}. */
public record EvaluationProtocol(
    @Setting(help = "Random seed for annotator sampling and the bootstrap", value = "0") long seed,
    @Setting(
            help = "Teeth with an inter-annotator Dice below this threshold are listed for review",
            value = "0.9",
            min = 0,
            max = 1)
        double reviewBelow,
    @Setting(help = "Voxel size for voxel_dice", value = "0.1", unit = "mm", min = 0.05, max = 2)
        double voxel,
    @Setting(
            help =
                "Test anterior against posterior teeth as unpaired groups, as in Adabdokht et al. (2026)",
            value = "false")
        boolean unpairedRegions,
    @Setting(help = "Number of lowest-scoring cases to render", value = "4", min = 0, max = 100)
        int worst,
    @Setting(help = "Ids of additional cases to render") List<String> show,
    @Setting(
            help =
                "Also evaluate models on their training cases, which biases their scores upwards",
            value = "false")
        boolean allowTrainingCases,
    @Setting(
            help = "The unit of the tests: patient, or scan as in Adabdokht et al. (2026)",
            value = "patient")
        AnalysisUnit unit) {
  /** What the tests take as independent. */
  public enum AnalysisUnit {
    PATIENT,
    SCAN;

    String getLabel() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
