package cuspid.dental.arch;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The length units of mesh files from scanners and software. */
public enum LengthUnit {
  MM(1),
  CM(10),
  M(1000),
  INCH(25.4),
  UM(0.001);

  private final double millimetres;

  LengthUnit(double millimetres) {
    this.millimetres = millimetres;
  }

  public double getMillimetres() {
    return millimetres;
  }

  /** All units, sorted by how close they bring {@code length} to {@code expectedMillimetres}. */
  public static List<LengthUnit> rankByPlausibility(double length, double expectedMillimetres) {
    return Stream.of(values())
        .sorted(
            Comparator.comparingDouble(
                unit -> Math.abs(Math.log(length * unit.millimetres / expectedMillimetres))))
        .toList();
  }
}
