package cuspid.iotn.aesthetic;

import cuspid.data.AestheticGrade;
import java.util.List;
import java.util.stream.IntStream;

/** A grouping of the ten grades into classes. */
public enum GradingScheme {
  GRADES(1, 2, 3, 4, 5, 6, 7, 8, 9, 10),
  BINARY(5, 10),
  TERNARY(4, 7, 10);

  private final List<AestheticGrade> classes;

  GradingScheme(int... upperBounds) {
    classes =
        IntStream.range(0, upperBounds.length)
            .mapToObj(i -> new AestheticGrade(i == 0 ? 1 : upperBounds[i - 1] + 1, upperBounds[i]))
            .toList();
  }

  public List<AestheticGrade> getClasses() {
    return classes;
  }

  /**
   * The index of the class that contains a grade or equals a band; -1 for a band of another scheme.
   */
  public int indexOf(AestheticGrade grade) {
    return grade.isExact()
        ? (int) classes.stream().filter(band -> band.high() < grade.low()).count()
        : classes.indexOf(grade);
  }

  /**
   * The classes divide tanh's range equally. Each target is an interval's midpoint, which tanh can
   * attain.
   */
  float toRegressionTarget(AestheticGrade grade) {
    return (2f * indexOf(grade) + 1) / classes.size() - 1;
  }

  AestheticGrade toNearestClass(double output) {
    return classes.get(
        Math.clamp((int) ((output + 1) / 2 * classes.size()), 0, classes.size() - 1));
  }
}
