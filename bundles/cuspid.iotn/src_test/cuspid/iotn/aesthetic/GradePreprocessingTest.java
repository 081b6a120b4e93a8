package cuspid.iotn.aesthetic;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.AestheticGrade;
import cuspid.data.Case;
import cuspid.data.Photo;
import cuspid.networks.image.ImageAugmentation;
import cuspid.networks.image.SaliencyMap;
import cuspid.nn.training.DatasetSplit;
import cuspid.render.RgbImage;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GradePreprocessingTest {
  @Test
  void schemesMatchPaperAndTargetsRoundTrip() {
    assertArrayEquals(
        new int[] {0, 0, 0, 0, 0, 1, 1, 1, 1, 1}, getClassIndices(GradingScheme.BINARY));
    assertArrayEquals(
        new int[] {0, 0, 0, 0, 1, 1, 1, 2, 2, 2}, getClassIndices(GradingScheme.TERNARY));
    assertEquals(-1, GradingScheme.BINARY.indexOf(new AestheticGrade(1, 4)));
    for (GradingScheme scheme : GradingScheme.values()) {
      scheme
          .getClasses()
          .forEach(
              band -> assertEquals(band, scheme.toNearestClass(scheme.toRegressionTarget(band))));
      assertEquals(scheme.getClasses().getFirst(), scheme.toNearestClass(-1));
      assertEquals(scheme.getClasses().getLast(), scheme.toNearestClass(1));
    }
  }

  @Test
  void downscalingAveragesAndLetterboxingKeepsAspectRatio() {
    var photo = new Photo(3, 3, IntStream.range(0, 9).map(i -> i % 3 * 90).toArray());
    assertArrayEquals(
        new int[] {30, 150, 30, 150}, PhotoTransforms.downscaleToFit(photo, 2).pixels());
    var tall = new Photo(1, 2, new int[] {0xff0000, 0x00ff00});
    assertArrayEquals(
        new int[] {0, 0xff0000, 0, 0, 0x00ff00, 0},
        PhotoTransforms.letterboxPhoto(tall, 3, 2).getPixels());
    SaliencyMap cropped =
        PhotoTransforms.removeLetterbox(
            new SaliencyMap(6, 1, new float[] {0, 1, 1, 1, 1, 0}), tall, 3, 2);
    assertEquals(1, cropped.interpolate(0, 0.5), 1e-6);
  }

  @Test
  void augmentationDependsOnSeedAndProbability() {
    RgbImage image =
        RgbImage.of(new Photo(16, 12, new SplittableRandom(1).ints(192, 0, 1 << 24).toArray()));
    float[] original = ImageAugmentation.toFloatRgb(image);
    assertArrayEquals(
        original, new PhotoAugmentation(0, false).augmentImage(image, new SplittableRandom(2)));
    float[] augmented =
        new PhotoAugmentation(1, false).augmentImage(image, new SplittableRandom(2));
    assertArrayEquals(
        augmented, new PhotoAugmentation(1, false).augmentImage(image, new SplittableRandom(2)));
    assertFalse(Arrays.equals(original, augmented));
    float[] shiftKernel = {0, 0, 0, 1, 0, 0, 0, 0, 0};
    int offset = 3 * (16 + 5);
    assertEquals(
        (original[offset] + original[offset - 3]) / 2,
        PhotoAugmentation.applyKernel(original, 16, shiftKernel, 0.5)[offset],
        1e-6);
  }

  @Test
  void splitsArePatientDisjointAndOnlyTrainingIsOversampled() {
    List<Case> cases =
        IntStream.range(0, 200)
            .mapToObj(i -> new Case("c" + i, "p" + i / 2, "", Map.of()))
            .toList();
    List<Integer> grades = IntStream.range(0, 200).mapToObj(i -> i < 40 ? 9 : 3).toList();
    var splitter = new GradeSplitter(cases, grades, 7);
    DatasetSplit split = splitter.createSplit(5, 4, 1);
    assertEquals(List.of(120, 40), List.of(split.training().size(), split.validation().size()));
    assertEquals(80, getUsedIndices(split).stream().map(i -> i / 2).distinct().count());
    assertEquals(getUsedIndices(split), getUsedIndices(splitter.createSplit(5, 8, 3)));
    assertTrue(split.validation().stream().noneMatch(i -> split.training().contains(i ^ 1)));

    DatasetSplit half = splitter.subsampleTraining(split, 0.5);
    assertEquals(12, half.training().stream().filter(i -> i < 40).count());
    assertTrue(half.training().containsAll(splitter.subsampleTraining(split, 0.25).training()));

    DatasetSplit balanced = splitter.oversampleTraining(split);
    assertEquals(96, balanced.training().stream().filter(i -> i < 40).count());
    assertEquals(Set.copyOf(split.training()), Set.copyOf(balanced.training()));
    assertTrue(Collections.disjoint(balanced.training(), balanced.validation()));
  }

  @Test
  void syntheticGradeMatchesDocumentedRule() {
    assertEquals(AestheticGrade.of(1), SyntheticGradeNode.computeGrade(3, 2));
    assertEquals(AestheticGrade.of(7), SyntheticGradeNode.computeGrade(6, 0));
    assertEquals(AestheticGrade.of(10), SyntheticGradeNode.computeGrade(-5, 6));
  }

  private static Set<Integer> getUsedIndices(DatasetSplit split) {
    return Stream.concat(split.training().stream(), split.validation().stream())
        .collect(Collectors.toSet());
  }

  private static int[] getClassIndices(GradingScheme scheme) {
    return IntStream.rangeClosed(1, 10).map(g -> scheme.indexOf(AestheticGrade.of(g))).toArray();
  }
}
