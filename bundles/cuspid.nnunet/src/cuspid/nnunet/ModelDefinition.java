package cuspid.nnunet;

import cuspid.data.CuspidException;
import cuspid.data.VoxelGrid;
import cuspid.nnunet.plan.InferencePlan;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An imported model without its weights. The card's parameters hold what a user may edit, and the
 * metadata of the weights file holds nnU-Net's two JSON files.
 *
 * @param folds such as {@code fold_0}; each prefixes the names of its weights
 * @param mirrorAxes the network's axes that training mirrored, counted as in a 3D network
 * @param orientation the axis codes that volumes are reoriented to, or {@link #AS_STORED}
 * @param checkSides whether a case fails if its tooth numbers contradict its header
 */
public record ModelDefinition(
    InferencePlan plan,
    List<String> folds,
    List<Integer> mirrorAxes,
    String orientation,
    boolean checkSides) {
  public static final String ARCHITECTURE = "nnunet";
  public static final String INPUT = "cbct";
  public static final String CONFIGURATION = "configuration";
  public static final String FOLDS = "folds";
  public static final String MIRROR_AXES = "mirror_axes";
  public static final String ORIENTATION = "orientation";
  public static final String CHECK_SIDES = "check_sides";
  public static final String AS_STORED = "stored";

  /** Parses and validates the card's {@code parameters} and the weights' {@code metadata}. */
  public static ModelDefinition parse(
      Map<String, String> parameters, Map<String, String> metadata) {
    InferencePlan plan =
        InferencePlan.parse(
            metadata.getOrDefault(InferencePlan.PLANS_FILE, ""),
            metadata.getOrDefault(InferencePlan.DATASET_FILE, ""),
            parameters.getOrDefault(CONFIGURATION, ""));
    int axisCount = plan.spacing().size();
    String mirrorAxes = parameters.getOrDefault(MIRROR_AXES, "");
    if (!mirrorAxes.matches("[0-" + (axisCount - 1) + " ]*")) {
      throw new CuspidException(
          "%s is '%s', expected axes below %s, separated by spaces"
              .formatted(MIRROR_AXES, mirrorAxes, axisCount));
    }
    String orientation = parameters.getOrDefault(ORIENTATION, AS_STORED);
    if (!AS_STORED.equals(orientation) && !AxisMapping.isOrientationCode(orientation)) {
      throw new CuspidException(
          "%s is '%s', expected %s or axis codes such as RAS or LPS"
              .formatted(ORIENTATION, orientation, AS_STORED));
    }
    String checkSides = parameters.getOrDefault(CHECK_SIDES, "true");
    if (!checkSides.matches("true|false")) {
      throw new CuspidException(CHECK_SIDES + " is '" + checkSides + "', expected true or false");
    }
    return new ModelDefinition(
        plan,
        Stream.of(parameters.getOrDefault(FOLDS, "").split(" ")).map("fold_"::concat).toList(),
        mirrorAxes
            .chars()
            .filter(c -> c != ' ')
            .distinct()
            .mapToObj(c -> c - '0' + 3 - axisCount)
            .toList(),
        orientation,
        Boolean.parseBoolean(checkSides));
  }

  /** Returns the axis codes with which the network sees a volume on {@code grid}. */
  String getOrientationCode(VoxelGrid grid) {
    return AS_STORED.equals(orientation) ? grid.getOrientationCode() : orientation;
  }
}
