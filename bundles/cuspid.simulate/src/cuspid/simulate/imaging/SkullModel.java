package cuspid.simulate.imaging;

import static cuspid.simulate.anatomy.SdfMath.computeEllipsoidDistance;
import static cuspid.simulate.anatomy.SdfMath.sampleNoise;
import static cuspid.simulate.anatomy.SdfMath.smoothIntersection;
import static cuspid.simulate.anatomy.SdfMath.smoothUnion;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Vec3;
import cuspid.simulate.anatomy.PlacedTooth;
import cuspid.simulate.anatomy.RootGeometry;
import cuspid.simulate.anatomy.SdfMath;
import cuspid.simulate.anatomy.SoftTissueModel;
import cuspid.simulate.anatomy.VirtualDentition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The bone and the air around the teeth, as signed distances in the mouth's frame. */
final class SkullModel {
  private static final double TRUNCATION_DISTANCE_MM = 8;

  /** The depth of the alveolar crest below the gingival margin. */
  private static final double CREST_DEPTH_MM = 2.2;

  private final int seed;
  private final SoftTissueModel upperSoftTissue;
  private final SoftTissueModel lowerSoftTissue;
  private final List<BoneCapsule> maxilla = new ArrayList<>();
  private final List<BoneCapsule> mandible = new ArrayList<>();

  /** The y of the upper incisors' necks, and the z of the nasal floor. */
  private final double incisorY;

  private final double nasalFloorZ;

  /** The signed distances of a point from bone and from air. */
  record TissueDistances(double bone, double air) {}

  private record BoneSphere(Vec3 centre, double radius) {
    BoneCapsule connectTo(BoneSphere other) {
      return new BoneCapsule(centre, other.centre.minus(centre), radius, other.radius);
    }
  }

  /** A capsule of bone whose radius varies linearly between its ends. */
  private record BoneCapsule(Vec3 from, Vec3 axis, double startRadius, double endRadius) {
    double computeSignedDistance(Vec3 point) {
      Vec3 offset = point.minus(from);
      double fraction = Math.clamp(offset.dot(axis) / axis.dot(axis), 0, 1);
      return offset.distance(axis.times(fraction)) - SdfMath.lerp(startRadius, endRadius, fraction);
    }
  }

  SkullModel(VirtualDentition dentition) {
    seed = dentition.textureSeed();
    upperSoftTissue = new SoftTissueModel(dentition, Jaw.UPPER);
    lowerSoftTissue = new SoftTissueModel(dentition, Jaw.LOWER);
    List<PlacedTooth> teeth =
        Stream.concat(dentition.teeth().stream(), dentition.missingTeeth().stream())
            .sorted(Comparator.comparingInt(tooth -> Fdi.position(tooth.getFdi())))
            .toList();
    for (Jaw jaw : Jaw.values()) {
      addAlveolarBone(
          teeth.stream().filter(tooth -> Fdi.jaw(tooth.getFdi()) == jaw).toList(),
          jaw == Jaw.UPPER);
    }
    incisorY = maxilla.stream().mapToDouble(capsule -> capsule.from.y()).max().orElseThrow();
    nasalFloorZ = 26 + 1.5 * sampleNoise(seed, 1, 1, 1);
  }

  /** Adds the alveolar bone around each root of a jaw, and the bone between neighbours. */
  private void addAlveolarBone(List<PlacedTooth> teeth, boolean upper) {
    List<BoneCapsule> capsules = upper ? maxilla : mandible;
    List<BoneSphere> previousSpheres = List.of();
    for (PlacedTooth tooth : teeth) {
      List<BoneSphere> spheres = createBoneSpheres(tooth, upper);
      for (int i = 1; i < spheres.size(); i++) {
        capsules.add(spheres.get(i - 1).connectTo(spheres.get(i)));
        if (!previousSpheres.isEmpty()) {
          capsules.add(previousSpheres.get(i).connectTo(spheres.get(i)));
        }
        if (tooth.equals(teeth.getFirst()) || tooth.equals(teeth.getLast())) {
          // The maxillary tuberosity, or the body of the mandible towards the ramus.
          BoneSphere last = spheres.get(i);
          double side = Math.signum(last.centre.x());
          Vec3 posteriorOffset = upper ? new Vec3(0, -6, 1) : new Vec3(9 * side, -26, 6);
          capsules.add(
              last.connectTo(new BoneSphere(last.centre.plus(posteriorOffset), last.radius)));
        }
      }
      previousSpheres = spheres;
    }
  }

  /** The bone's extent at a tooth's neck, at mid-root, at the apex and at the basal bone. */
  private static List<BoneSphere> createBoneSpheres(PlacedTooth tooth, boolean upper) {
    RootGeometry roots = tooth.geometry().roots();
    Vec3 neck = tooth.toWorld(roots.neck());
    Vec3 apex = tooth.toWorld(new Vec3(0, roots.neck().y() - 0.8, roots.getLongestApex().z()));
    double thickness = roots.tubes().getFirst().thickness();
    double apicalRadius = upper ? 1.2 * thickness + 0.6 : 1.1 * thickness + 0.8;
    Vec3 base =
        new Vec3(apex.x() * (upper ? 1 : 0.97), apex.y() + (upper ? -1 : 2), upper ? 30 : -27.5);
    return List.of(
        new BoneSphere(neck, thickness + 0.4),
        new BoneSphere(neck.plus(apex).times(0.5), (thickness + apicalRadius) / 2 - 0.2),
        new BoneSphere(apex, apicalRadius),
        new BoneSphere(base, upper ? 3.5 : 5.3));
  }

  TissueDistances evaluateAt(Vec3 point) {
    double x = point.x();
    double y = point.y();
    double z = point.z();
    boolean upper = z > 0;
    SoftTissueModel.SoftTissueColumn column =
        (upper ? upperSoftTissue : lowerSoftTissue).getColumn(x, y);
    double gingivaDistance = column.computeSignedDistance(z);
    double bone = TRUNCATION_DISTANCE_MM;
    for (BoneCapsule capsule : upper ? maxilla : mandible) {
      bone = smoothUnion(bone, capsule.computeSignedDistance(point) + 0.5, 3.2);
    }
    double surfaceNoise = sampleNoise(seed, x / 7, y / 7, z / 7);
    bone =
        Math.max(
            smoothIntersection(bone + 0.4 * surfaceNoise, CREST_DEPTH_MM - column.getDepth(z), 1.5),
            gingivaDistance + 0.6);
    // Lips, cheeks and tongue contact the teeth in some regions and leave air pockets in others.
    double pocket =
        Math.max(
            column.getDistanceFromTeeth() - 1.6 - 3 * surfaceNoise, column.getSmoothedDepth(z) - 4);
    double air = Math.max(pocket, -gingivaDistance);
    double lips = 2.5 * SdfMath.smoothstep(14, 4, Math.abs(z));
    air = Math.min(air, -computeEllipsoidDistance(x, y + 35, 0, 56, incisorY + 45 + lips, 1));
    if (upper) {
      double vault = Math.max(gingivaDistance + 2.5, z - nasalFloorZ - 2);
      double palate =
          Math.max(
              vault,
              Math.max(
                  SdfMath.lerp(
                      TRUNCATION_DISTANCE_MM, -TRUNCATION_DISTANCE_MM, column.getLingualWeight()),
                  incisorY - 48 - y));
      double side = Math.abs(x);
      double cavity =
          Math.min(
              computeEllipsoidDistance(
                  side - 6.5, y - incisorY + 26, z - nasalFloorZ - 11, 5, 30, 11),
              computeEllipsoidDistance(
                  side - 24, y - incisorY + 37, z - nasalFloorZ - 10, 11, 18, 13));
      double wall = Math.max(cavity - 1.6, y - incisorY + 5);
      bone =
          smoothIntersection(smoothUnion(smoothUnion(bone, palate, 2), wall, 2), 0.5 - cavity, 1);
      air = Math.min(air, cavity + 0.4 + 0.6 * surfaceNoise);
    }
    return new TissueDistances(bone, air);
  }
}
