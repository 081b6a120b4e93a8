package cuspid.toothlm;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuspid.data.LabelMap;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.geometry.SurfaceNets;
import cuspid.geometry.VolumeResampler;
import cuspid.io.mesh.MeshFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;

/**
 * Voxelises closed meshes, optionally clipped by a plane, so that the ground-truth loss is known.
 */
final class ToothPhantom {
  static final Path TEETH_DIRECTORY =
      Path.of(System.getProperty("cuspid.shared", ""), "data", "whole-teeth");

  /** Keeps the half-space on the side of {@code normal}. */
  record CuttingPlane(Vec3 point, Vec3 normal) {
    static final CuttingPlane NONE = new CuttingPlane(Vec3.ZERO, Vec3.ZERO);

    double computeSignedDistance(Vec3 position) {
      return position.minus(point).dot(normal);
    }

    /** Returns the volume that the plane removes from a closed mesh. */
    double computeRemovedVolume(Mesh mesh) {
      float[] centres = mesh.faceCentres();
      double sum = 0;
      for (int face = 0; face < mesh.faceCount(); face++) {
        double depth = Math.min(0, Vec3.at(centres, face).minus(point).dot(normal.unit()));
        sum += depth * mesh.areaVector(face).dot(normal.unit()) / 2;
      }
      return Math.abs(sum);
    }

    /** Returns the extent of the clipped mesh along {@code axis}. */
    double computeRemainingExtent(Mesh mesh, Vec3 axis) {
      var heights = new DoubleSummaryStatistics();
      for (int corner = 0; corner < mesh.faces().length; corner++) {
        Vec3 a = mesh.corner(corner / 3, corner % 3);
        Vec3 b = mesh.corner(corner / 3, (corner + 1) % 3);
        if (computeSignedDistance(a) >= 0) {
          heights.accept(a.dot(axis));
          if (computeSignedDistance(b) < 0) {
            heights.accept(
                a.plus(
                        b.minus(a)
                            .times(
                                computeSignedDistance(a)
                                    / (computeSignedDistance(a) - computeSignedDistance(b))))
                    .dot(axis));
          }
        }
      }
      return heights.getMax() - heights.getMin();
    }
  }

  private ToothPhantom() {}

  static Mesh readRealTooth(int fdi) {
    assumeTrue(
        Files.isDirectory(TEETH_DIRECTORY),
        "the real tooth meshes are missing: " + TEETH_DIRECTORY);
    return MeshFiles.readMesh(TEETH_DIRECTORY.resolve(fdi + ".ply")).mesh();
  }

  /** Creates a tapered, asymmetric tooth from its apex at z = 0 to a flat crown at z = 22. */
  static Mesh createSyntheticTooth(double width) {
    VoxelGrid grid = VoxelGrid.fromBounds(new Vec3(-7, -7, -1.1), new Vec3(7, 7, 23), 0.25);
    return SurfaceNets.extractIsosurface(
        grid,
        (k, values) -> {
          for (int index = 0; index < values.length; index++) {
            Vec3 p = grid.toWorld(index % grid.sizeI(), index / grid.sizeI(), k);
            double radius = 1 + 0.12 * p.z();
            double curvedY = p.y() - 0.12 * p.x() * p.x();
            double depth = 1 + Math.max(0, p.z() - 14) * 0.15;
            values[index] =
                (float)
                    Math.max(
                        Math.hypot(p.x() / width, curvedY * depth) - radius,
                        Math.abs(p.z() - 11) - 11);
          }
        });
  }

  static VoxelGrid createBoundingGrid(List<Mesh> meshes, double spacing) {
    double[] minimum = {1e9, 1e9, 1e9};
    double[] maximum = {-1e9, -1e9, -1e9};
    for (Mesh mesh : meshes) {
      for (int i = 0; i < mesh.vertices().length; i++) {
        minimum[i % 3] =
            Math.min(minimum[i % 3], Math.floor(mesh.vertices()[i]) - 1.013 - 0.0371 * (i % 3));
        maximum[i % 3] = Math.max(maximum[i % 3], mesh.vertices()[i] + 1);
      }
    }
    return VoxelGrid.fromBounds(
        new Vec3(minimum[0], minimum[1], minimum[2]),
        new Vec3(maximum[0], maximum[1], maximum[2]),
        spacing);
  }

  static LabelMap createLabelMap(int fdi, Mesh mesh, CuttingPlane cut, Pose pose, double spacing) {
    VoxelGrid grid = createBoundingGrid(List.of(mesh.transformTo(pose)), spacing);
    LabelMap map = new LabelMap(grid, new byte[grid.getVoxelCount()]);
    voxelise(map, fdi, mesh, cut, pose);
    return map;
  }

  /** Parity voxelisation: labels each voxel whose centre has an odd number of faces below it. */
  static void voxelise(LabelMap map, int fdi, Mesh mesh, CuttingPlane cut, Pose pose) {
    VoxelGrid grid = map.grid();
    Mesh moved = mesh.transformTo(pose);
    int sliceSize = grid.sizeI() * grid.sizeJ();
    boolean[] parity = new boolean[grid.getVoxelCount()];
    for (int face = 0; face < moved.faceCount(); face++) {
      Vec3 a = VolumeResampler.toContinuousIndex(grid, moved.corner(face, 0));
      Vec3 u = VolumeResampler.toContinuousIndex(grid, moved.corner(face, 1)).minus(a);
      Vec3 v = VolumeResampler.toContinuousIndex(grid, moved.corner(face, 2)).minus(a);
      double determinant = u.x() * v.y() - u.y() * v.x();
      double maxEdgeLength = Math.max(u.length(), v.length());
      for (int j = Math.max(0, (int) Math.ceil(a.y() - maxEdgeLength));
          j <= Math.min(grid.sizeJ() - 1, a.y() + maxEdgeLength);
          j++) {
        for (int i = Math.max(0, (int) Math.ceil(a.x() - maxEdgeLength));
            i <= Math.min(grid.sizeI() - 1, a.x() + maxEdgeLength);
            i++) {
          double s = ((i - a.x()) * v.y() - (j - a.y()) * v.x()) / determinant;
          double t = ((j - a.y()) * u.x() - (i - a.x()) * u.y()) / determinant;
          int k = Math.max(0, (int) Math.ceil(a.z() + s * u.z() + t * v.z()));
          if (s >= 0 && t >= 0 && s + t <= 1 && k < grid.sizeK()) {
            parity[grid.toIndex(i, j, k)] ^= true;
          }
        }
      }
    }
    for (int index = 0; index < parity.length; index++) {
      parity[index] ^= index >= sliceSize && parity[index - sliceSize];
      if (parity[index]
          && cut.computeSignedDistance(
                  pose.applyInverse(
                      grid.toWorld(
                          index % grid.sizeI(),
                          index % sliceSize / grid.sizeI(),
                          index / sliceSize)))
              >= 0) {
        map.labels()[index] = (byte) fdi;
      }
    }
  }

  static Vec3 sampleGaussianVector(Random random, double standardDeviation) {
    return new Vec3(random.nextGaussian(), random.nextGaussian(), random.nextGaussian())
        .times(standardDeviation);
  }

  /**
   * Samples a translation of a few millimetres and a rotation of about {@code rotationScale}
   * radians.
   */
  static Pose sampleRigidPose(Random random, double rotationScale) {
    return Pose.of(
        sampleGaussianVector(random, 3),
        Vec3.Y.plus(sampleGaussianVector(random, rotationScale)),
        Vec3.Z.plus(sampleGaussianVector(random, rotationScale)),
        1);
  }
}
