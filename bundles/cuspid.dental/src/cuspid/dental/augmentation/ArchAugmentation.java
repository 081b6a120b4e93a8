package cuspid.dental.augmentation;

import cuspid.data.Fdi;
import cuspid.data.Pose;
import cuspid.data.Tooth;
import cuspid.data.Vec3;
import cuspid.dental.arch.LabelledArch;
import cuspid.geometry.MeshOperations;
import java.util.List;
import java.util.random.RandomGenerator;

/** Random data augmentation of a labelled arch, simulating other patients and scanners. */
public final class ArchAugmentation {
  /** The tooth types to extract; repetition sets the sampling weight. */
  private static final int[] EXTRACTION_TYPES = {1, 2, 2, 3, 3, 4, 4, 4, 4, 5, 5, 5, 6, 6, 6, 7, 7};

  private final RandomGenerator random;
  private LabelledArch arch;

  private ArchAugmentation(LabelledArch arch, RandomGenerator random) {
    this.arch = arch;
    this.random = random;
  }

  /** Starts with the arch or its mirror image. */
  public static ArchAugmentation of(LabelledArch arch, RandomGenerator random) {
    return new ArchAugmentation(random.nextBoolean() ? arch.mirrorArch() : arch, random);
  }

  public LabelledArch getArch() {
    return arch;
  }

  /** Extracts teeth, often bilaterally, and often closes their spaces. */
  public ArchAugmentation extractTeeth(double probability) {
    for (double nextProbability = probability;
        sampleBernoulli(nextProbability);
        nextProbability = 0.3) {
      int type = EXTRACTION_TYPES[random.nextInt(EXTRACTION_TYPES.length)];
      int position = random.nextBoolean() ? 8 - type : 7 + type;
      boolean bilateral = sampleBernoulli(0.35);
      double closureFraction =
          type <= 5 && sampleBernoulli(0.55) ? sampleUniform(0.85, 0.97) : sampleUniform(0, 0.55);
      for (Tooth tooth : arch.getTeeth()) {
        int toothPosition = Fdi.position(tooth.fdi());
        if (toothPosition == position
            || bilateral && toothPosition == Fdi.POSITIONS - 1 - position) {
          arch =
              ToothExtraction.extractTooth(arch, tooth, sampleUniform(-1.5, 1.5), closureFraction);
        }
      }
    }
    return this;
  }

  /**
   * Appends a copy of the second molar on one or both sides: third molars are rare in data sets.
   */
  public ArchAugmentation addThirdMolars(double probability) {
    List<Tooth> teeth = sampleBernoulli(probability) ? arch.getTeeth() : List.of();
    for (List<Tooth> side :
        teeth.size() < 8 ? List.<List<Tooth>>of() : List.of(teeth, teeth.reversed())) {
      if (Fdi.type(side.getFirst().fdi()) == 7 && sampleBernoulli(0.7)) {
        arch = CrownDeformations.appendDistalMolar(arch, side.getFirst(), side.get(1), random);
      }
    }
    return this;
  }

  /** Makes teeth, mostly terminal ones, partially erupted or partially scanned. */
  public ArchAugmentation occludeTeeth(double probability) {
    for (double nextProbability = probability;
        sampleBernoulli(nextProbability);
        nextProbability = 0.4) {
      List<Tooth> teeth = arch.getTeeth();
      if (teeth.isEmpty()) {
        break;
      }
      Tooth terminalTooth = random.nextBoolean() ? teeth.getFirst() : teeth.getLast();
      if (sampleBernoulli(0.3)) {
        double cutoffY = terminalTooth.centre().y() + sampleUniform(-3.5, 2.5);
        double side = terminalTooth.centre().x();
        float[] centres = arch.mesh().faceCentres();
        arch =
            arch.filterFaces(
                face -> centres[3 * face + 1] > cutoffY || centres[3 * face] * side < 0);
      } else {
        Tooth tooth =
            sampleBernoulli(0.7) ? terminalTooth : teeth.get(random.nextInt(teeth.size()));
        Vec3 tilt = new Vec3(sampleUniform(-0.15, 0.15), sampleUniform(-0.35, 0.1), 0);
        arch = ToothExtraction.simulatePartialEruption(arch, tooth, sampleUniform(0.25, 0.8), tilt);
      }
    }
    return this;
  }

  /** Rotates teeth and displaces them from the line of the arch. */
  public ArchAugmentation addCrowding(double probability) {
    for (double nextProbability = probability;
        sampleBernoulli(nextProbability);
        nextProbability = 0.6) {
      List<Tooth> teeth = arch.getTeeth().stream().filter(t -> Fdi.type(t.fdi()) <= 5).toList();
      if (!teeth.isEmpty()) {
        arch =
            CrownDeformations.displaceTooth(arch, teeth.get(random.nextInt(teeth.size())), random);
      }
    }
    return this;
  }

  /**
   * Simulates attrition of cusps and edges from age and bruxism, and smooths some crowns like
   * restorations.
   */
  public ArchAugmentation addAttrition(double probability) {
    if (sampleBernoulli(probability)) {
      double meanDepth = sampleUniform(0.4, 2.4);
      arch = CrownDeformations.applyAttrition(arch, _ -> meanDepth * sampleUniform(0.4, 1.3));
    }
    if (sampleBernoulli(probability)) {
      arch = CrownDeformations.smoothOcclusalSurfaces(arch, _ -> sampleBernoulli(0.35));
    }
    return this;
  }

  /** Scales some or all crowns down in place, which creates interdental spacing. */
  public ArchAugmentation addSpacing(double probability) {
    if (sampleBernoulli(probability)) {
      double toothProbability = sampleBernoulli(0.4) ? 1 : sampleUniform(0.1, 0.5);
      double meanScale = sampleUniform(0.78, 0.95);
      arch =
          CrownDeformations.scaleCrowns(
              arch,
              _ -> sampleBernoulli(toothProbability) ? meanScale + sampleUniform(-0.04, 0.04) : 1);
    }
    return this;
  }

  /** Removes many teeth, often consecutive ones, and leaves their spaces open. */
  public ArchAugmentation addToothLoss(double probability) {
    List<Tooth> teeth = sampleBernoulli(probability) ? arch.getTeeth() : List.of();
    boolean removed = false;
    int remainingCount = teeth.size();
    for (Tooth tooth : teeth) {
      removed =
          remainingCount > 5
              && sampleBernoulli(removed ? 0.55 : Fdi.type(tooth.fdi()) > 3 ? 0.3 : 0.1);
      if (removed) {
        arch =
            ToothExtraction.extractTooth(arch, tooth, sampleUniform(-3, 1), sampleUniform(0, 0.2));
        remainingCount--;
      }
    }
    return this;
  }

  /** Adds holes that simulate missing scan data. */
  public ArchAugmentation addHoles(double probability) {
    if (sampleBernoulli(probability) && arch.labels().length > 0) {
      float[] centres = arch.mesh().faceCentres();
      boolean[] isHole = new boolean[arch.labels().length];
      for (int holeCount = random.nextInt(3, 25); holeCount > 0; holeCount--) {
        Vec3 centre = Vec3.at(centres, random.nextInt(isHole.length));
        double radius = sampleUniform(0.6, 2.5);
        for (int face = 0; face < isHole.length; face++) {
          isHole[face] |= Vec3.at(centres, face).distance(centre) < radius;
        }
      }
      arch = arch.filterFaces(face -> !isHole[face]);
    }
    return this;
  }

  /** Trims the gingiva and the palate to a band around the teeth. */
  public ArchAugmentation trimGingiva(double probability) {
    if (sampleBernoulli(probability)) {
      List<Tooth> teeth = arch.getTeeth();
      double maxDistance = sampleUniform(7, 14);
      double minZ = sampleUniform(-14, -6);
      float[] centres = arch.mesh().faceCentres();
      byte[] labels = arch.labels();
      arch =
          arch.filterFaces(face -> {
            Vec3 point = Vec3.at(centres, face);
            return labels[face] != Fdi.GINGIVA
                || teeth.isEmpty()
                || point.z() > minZ
                    && findNearestTooth(teeth, point).centre().distance(point) < maxDistance;
          });
    }
    return this;
  }

  /** Crops to a segment of about three to nine teeth, cutting between or through teeth. */
  public ArchAugmentation cropPartialArch(double probability) {
    List<Tooth> teeth = sampleBernoulli(probability) ? arch.getTeeth() : List.of();
    if (teeth.size() > 9 && random.nextBoolean()) {
      Vec3 centre = teeth.get(random.nextInt(teeth.size())).centre();
      double maxDistance = sampleUniform(12, 30);
      Vec3 outwards = new Vec3(centre.x(), centre.y(), 0).unit();
      boolean circular = random.nextBoolean();
      float[] centres = arch.mesh().faceCentres();
      arch =
          arch.filterFaces(face -> {
            Vec3 offset = Vec3.at(centres, face).minus(centre).projectOntoPlane(Vec3.Z);
            return (circular ? offset.length() : -offset.dot(outwards)) < maxDistance;
          });
    } else if (teeth.size() > 9) {
      int count = random.nextInt(3, 10);
      // Segments that include one end of the arch are the most common.
      int first = Math.clamp(random.nextInt(-4, teeth.size() - count + 5), 0, teeth.size() - count);
      List<Tooth> retainedTeeth = teeth.subList(first, first + count);
      boolean[] isRetained = new boolean[Fdi.LIMIT];
      retainedTeeth.forEach(tooth -> isRetained[tooth.fdi()] = true);
      float[] centres = arch.mesh().faceCentres();
      byte[] labels = arch.labels();
      arch =
          arch.filterFaces(face ->
              isRetained[
                  labels[face] == Fdi.GINGIVA
                      ? findNearestTooth(teeth, Vec3.at(centres, face)).fdi()
                      : labels[face]]);
    }
    return this;
  }

  /** Adds a study model base under the scan. */
  public ArchAugmentation addModelBase(double probability) {
    if (sampleBernoulli(probability)) {
      double baseZ = sampleUniform(-26, -9);
      double bottom = baseZ - sampleUniform(1, 14);
      boolean hasPlinth = random.nextBoolean();
      arch =
          arch.appendMesh(
              ModelBase.createSkirt(arch.mesh(), hasPlinth ? baseZ : bottom), Fdi.GINGIVA);
      if (hasPlinth) {
        arch =
            arch.appendMesh(
                ModelBase.createPlinth(
                    sampleUniform(34, 44),
                    sampleUniform(29, 37),
                    sampleUniform(-38, -24),
                    baseZ,
                    bottom),
                Fdi.GINGIVA);
      }
    }
    return this;
  }

  /** Deforms the arch's size and shape by about the fraction {@code magnitude}. */
  public ArchAugmentation deformArch(double magnitude) {
    double scale = Math.exp(sampleUniform(-magnitude, magnitude));
    Vec3 stretch =
        new Vec3(sampleUniform(-0.6, 0.6), sampleUniform(-0.6, 0.6), sampleUniform(-1.2, 1.2))
            .times(magnitude);
    Vec3 waveVector = sampleDirection(random).times(sampleUniform(0.05, 0.15));
    Vec3 amplitude = sampleDirection(random).times(sampleUniform(0, 10 * magnitude));
    double phase = sampleUniform(0, 2 * Math.PI);
    arch =
        arch.warpVertices(p ->
            p.plus(new Vec3(p.x() * stretch.x(), p.y() * stretch.y(), p.z() * stretch.z()))
                .plus(amplitude.times(Math.sin(p.dot(waveVector) + phase)))
                .times(scale));
    return this;
  }

  /**
   * Scales uniformly by up to about the fraction {@code magnitude}, so that a network learns scale
   * invariance.
   */
  public ArchAugmentation scaleArch(double magnitude) {
    double scale = Math.exp(sampleUniform(-magnitude, magnitude));
    arch = arch.warpVertices(point -> point.times(scale));
    return this;
  }

  /** Smooths the surface like low-resolution scanners and plaster casts, or adds vertex noise. */
  public ArchAugmentation addBlurAndNoise(double probability) {
    if (sampleBernoulli(probability)) {
      arch =
          arch.withMesh(
              MeshOperations.applyLaplacianSmoothing(
                  arch.mesh(), _ -> true, sampleUniform(0.2, 0.9)));
    }
    if (sampleBernoulli(probability)) {
      double noise = sampleUniform(0.01, 0.06);
      arch =
          arch.warpVertices(p ->
              p.plus(
                  new Vec3(sampleUniform(-1, 1), sampleUniform(-1, 1), sampleUniform(-1, 1))
                      .times(noise)));
    }
    return this;
  }

  /** Decimates the mesh, as in data sets that were downsampled for a network. */
  public ArchAugmentation decimateMesh(double probability) {
    if (sampleBernoulli(probability)) {
      arch = arch.withMesh(MeshOperations.clusterVertices(arch.mesh(), sampleUniform(0.6, 1.3)));
    }
    return this;
  }

  /** Applies a small random pose error; see {@link #samplePoseJitter}. */
  public ArchAugmentation perturbPose(double tilt, double yaw, double translation) {
    arch = arch.withMesh(arch.mesh().transformTo(samplePoseJitter(random, tilt, yaw, translation)));
    return this;
  }

  /** A pose near the identity, with these standard deviations in degrees and millimetres. */
  public static Pose samplePoseJitter(
      RandomGenerator random, double tilt, double yaw, double translation) {
    double tiltRadians = Math.toRadians(tilt);
    double yawAngle = Math.toRadians(yaw) * random.nextGaussian();
    return Pose.of(
        sampleGaussianVector(random).times(translation),
        new Vec3(Math.sin(yawAngle), Math.cos(yawAngle), 0),
        new Vec3(tiltRadians * random.nextGaussian(), tiltRadians * random.nextGaussian(), 1),
        1);
  }

  /** A uniformly distributed unit vector. */
  public static Vec3 sampleDirection(RandomGenerator random) {
    return sampleGaussianVector(random).unit();
  }

  static Vec3 sampleGaussianVector(RandomGenerator random) {
    return new Vec3(random.nextGaussian(), random.nextGaussian(), random.nextGaussian());
  }

  private static Tooth findNearestTooth(List<Tooth> teeth, Vec3 point) {
    Tooth nearest = teeth.getFirst();
    double minSquaredDistance = Double.POSITIVE_INFINITY;
    for (Tooth tooth : teeth) {
      Vec3 offset = tooth.centre().minus(point);
      if (offset.dot(offset) < minSquaredDistance) {
        minSquaredDistance = offset.dot(offset);
        nearest = tooth;
      }
    }
    return nearest;
  }

  private boolean sampleBernoulli(double probability) {
    return random.nextDouble() < probability;
  }

  private double sampleUniform(double low, double high) {
    return low + (high - low) * random.nextDouble();
  }
}
