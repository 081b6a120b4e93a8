package cuspid.evaluate;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.api.GatherContext;
import cuspid.api.Progress;
import cuspid.api.Result;
import cuspid.api.StopRun;
import cuspid.data.Bite;
import cuspid.data.BiteClasses;
import cuspid.data.BiteDiagnosis;
import cuspid.data.BiteTrait;
import cuspid.data.Case;
import cuspid.data.Mesh;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.stats.ClassificationResult;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BiteClassificationStudyTest {
  private static final BiteClasses GROUND_TRUTH =
      new BiteClasses(BiteClasses.Angle.II, null, null, null, null);
  private static final BiteDiagnosis WITHHELD_DIAGNOSIS =
      new BiteDiagnosis(
          BiteTrait.toBiteClasses(_ -> BiteTrait.UNKNOWN),
          null,
          Map.of(BiteTrait.RIGHT, new double[] {0, 1, 0}),
          Set.of(),
          List.of());
  private static final Scan SCAN = Scan.of(new Mesh(new float[9], new int[] {0, 1, 2}));
  private static final Model MODEL =
      new Model(
          "m",
          new ModelCard(
              1,
              "",
              "",
              Map.of(),
              "",
              List.of(),
              new ModelCard.Training(
                  "",
                  true,
                  List.of(
                      new ModelCard.Seen("x", "set", "trained", false),
                      new ModelCard.Seen("y", "set", "validated", true))),
              "",
              Map.of(),
              ""),
          new byte[0]);

  private <T> T createProxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, handler));
  }

  /** Returns a stub result; a string {@code value} is a failure message. */
  private Result<?> createResult(Object value) {
    return createProxy(
        Result.class,
        (self, method, _) ->
            switch (method.getName()) {
              case "name" -> "cnn";
              case "failure" -> Optional.of(value).filter(String.class::isInstance);
              case "stages" -> List.of(self);
              case "models" -> List.of(MODEL);
              case "value" -> value;
              case "getContentHashes" -> Set.of();
              default -> null;
            });
  }

  private List<Result<?>> getPortResults(Object port, Case subject) {
    if (BiteEvaluationNode.CANDIDATES.equals(port)) {
      return List.of(
          createResult(subject.id().equals("failed") ? "simulated failure" : WITHHELD_DIAGNOSIS));
    }
    return List.of(
        createResult(
            BiteEvaluationNode.BITE.equals(port)
                ? new Bite(createScan(subject), SCAN, Pose.IDENTITY, List.of())
                : GROUND_TRUTH));
  }

  /** The case {@code new-copy} has the content of {@code new}. */
  private static Scan createScan(Case subject) {
    float[] vertices = new float[9];
    vertices[0] = subject.id().charAt(0);
    return Scan.of(new Mesh(vertices, new int[] {0, 1, 2}));
  }

  private BiteClassificationStudy createStudy(boolean heldOut) {
    GatherContext context =
        createProxy(
            GatherContext.class,
            (_, method, arguments) ->
                switch (method.getName()) {
                  case "progress" -> Progress.NONE;
                  case "results" -> getPortResults(arguments[0], (Case) arguments[1]);
                  default -> null;
                });
    var study =
        new BiteClassificationStudy(new BiteEvaluationNode.Settings(heldOut, false, 0), context);
    Stream.of("new", "new-copy", "failed", "validated", "trained")
        .forEach(id -> study.addCase(new Case(id, id, "set", Map.of())));
    return study;
  }

  @Test
  void trainingCaseStopsRun() {
    assertThrows(StopRun.class, () -> createStudy(false));
  }

  @Test
  void heldOutScoringCountsFailuresAsIncorrectAndOmitsWithheldClasses() {
    BiteClassificationStudy study = createStudy(true);
    assertEquals(1, study.getTasks().size());
    ClassificationResult classification = study.getTasks().getFirst().models().get("cnn");
    assertArrayEquals(new int[] {0, 1, 0, 1}, classification.computeConfusionMatrix().counts()[1]);
    assertEquals(
        List.of("new", "cnn", "right", "II", "", "no", "new", ""),
        study.getPredictions().rows().getFirst());
    assertTrue(study.getCaveat().contains("only from simulated"));
  }
}
