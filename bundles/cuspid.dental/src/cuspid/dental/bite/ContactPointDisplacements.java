package cuspid.dental.bite;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmark;
import cuspid.data.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Displacements between the contact points of adjacent teeth, in the occlusal plane. */
record ContactPointDisplacements(OcclusalFrameLandmarks arches) {
  Optional<Double> computeLittleIndex() {
    return measureLittleDisplacements().stream()
        .map(LinearMeasurement::getMillimetres)
        .reduce(Double::sum);
  }

  /** The five displacements from 33 to 43; empty unless all can be measured. */
  List<LinearMeasurement> measureLittleDisplacements() {
    List<Integer> anteriorTeeth = List.of(33, 32, 31, 41, 42, 43);
    List<LinearMeasurement> displacements = new ArrayList<>();
    for (int i = 0; i + 1 < anteriorTeeth.size(); i++) {
      measureDisplacement(anteriorTeeth.get(i), anteriorTeeth.get(i + 1))
          .ifPresent(displacements::add);
    }
    return displacements.size() == anteriorTeeth.size() - 1 ? displacements : List.of();
  }

  /**
   * The largest displacement across the arch. The component along the arch is spacing, and is
   * excluded.
   */
  Optional<Double> computeMaxDisplacement() {
    List<Double> displacements = new ArrayList<>();
    for (Jaw jaw : Jaw.values()) {
      List<Integer> teeth = arches.getTeeth(jaw);
      for (int i = 0; i + 1 < teeth.size(); i++) {
        int leftFdi = teeth.get(i);
        int rightFdi = teeth.get(i + 1);
        // Teeth with a missing tooth between them are adjacent only if the space has closed.
        boolean consecutive = Math.abs(Fdi.position(leftFdi) - Fdi.position(rightFdi)) == 1;
        Vec3 tangent =
            arches.computeArchDirection(
                teeth.get(Math.max(0, i - 1)), teeth.get(Math.min(teeth.size() - 1, i + 2)));
        measureDisplacement(leftFdi, rightFdi)
            .map(measurement -> measurement.to().minus(measurement.from()))
            .filter(displacement -> consecutive || displacement.dot(tangent) < 1)
            .ifPresent(
                displacement -> displacements.add(displacement.projectOntoPlane(tangent).length()));
      }
    }
    return displacements.stream().max(Double::compare);
  }

  /** From a tooth's contact point to that of the next tooth towards the patient's right. */
  private Optional<LinearMeasurement> measureDisplacement(int leftFdi, int rightFdi) {
    Landmark from =
        OcclusalFrame.isRightSide(leftFdi) ? Landmark.DISTAL_CONTACT : Landmark.MESIAL_CONTACT;
    Landmark to =
        OcclusalFrame.isRightSide(rightFdi) ? Landmark.MESIAL_CONTACT : Landmark.DISTAL_CONTACT;
    return arches
        .findProjectedLandmark(leftFdi, from)
        .flatMap(a ->
            arches
                .findProjectedLandmark(rightFdi, to)
                .map(b -> LinearMeasurement.betweenPoints(a, b)));
  }
}
