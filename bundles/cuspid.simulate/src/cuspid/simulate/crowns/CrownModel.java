package cuspid.simulate.crowns;

import cuspid.data.CuspidException;
import cuspid.data.Vec3;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * A statistical shape model: for each kind of crown, a mean shape and its principal modes. It
 * contains no individual tooth.
 *
 * @param credit the attribution and licence of the training scans
 */
public record CrownModel(String credit, List<CrownShapeStatistics> kinds) {
  public static final int MODE_COUNT = 6;

  /** A shape is a radius for each direction, then the elevations of the gingival margin. */
  static final int SHAPE_VECTOR_LENGTH = DirectionGrid.CELL_COUNT + CrownSurface.MARGIN_POINTS;

  private static final String FORMAT = "Cuspid crowns 1";

  /** The quantisation step of stored values, about 5 micrometres. */
  private static final float QUANTISATION_STEP = 0.001f;

  /**
   * The statistics of one kind of crown.
   *
   * @param specimenCount the number of training crowns
   * @param vectors the mean, then each mode at one standard deviation
   */
  record CrownShapeStatistics(int specimenCount, Vec3 halfExtents, List<float[]> vectors) {}

  private static final class BundledModelHolder {
    static final CrownModel MODEL = loadResource();

    private static CrownModel loadResource() {
      try (InputStream in = CrownModel.class.getResourceAsStream("crowns.bin")) {
        return readFrom(Objects.requireNonNull(in));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public static CrownModel getBundled() {
    return BundledModelHolder.MODEL;
  }

  /**
   * Synthesises a crown.
   *
   * @param weights the mode coefficients, in standard deviations
   * @param scale the scale factors of its width, thickness and height
   */
  public CrownSurface createCrown(CrownKind kind, double[] weights, Vec3 scale) {
    CrownShapeStatistics statistics = kinds.get(kind.index());
    float[] shape = statistics.vectors().getFirst().clone();
    for (int mode = 0; mode < MODE_COUNT; mode++) {
      float[] vector = statistics.vectors().get(mode + 1);
      float weight = (float) weights[mode];
      for (int i = 0; i < SHAPE_VECTOR_LENGTH; i++) {
        shape[i] += weight * vector[i];
      }
    }
    Vec3 halfExtents = statistics.halfExtents();
    return new CrownSurface(
        new Vec3(
            halfExtents.x() * scale.x(), halfExtents.y() * scale.y(), halfExtents.z() * scale.z()),
        sharpenOcclusalRelief(Arrays.copyOf(shape, DirectionGrid.CELL_COUNT), kind),
        Arrays.copyOfRange(shape, DirectionGrid.CELL_COUNT, SHAPE_VECTOR_LENGTH));
  }

  /**
   * Averaging blunts cusps and fills fissures, so the occlusal relief is restored by unsharp
   * masking.
   */
  private static float[] sharpenOcclusalRelief(float[] radii, CrownKind kind) {
    if (kind.getToothType() > 3) {
      float[] blurred = DirectionGrid.applyBlur(radii, 8);
      for (int cell = 0; cell < radii.length; cell++) {
        double occlusal = Math.clamp(4 * (DirectionGrid.getDirection(cell).z() - 0.2), 0, 1);
        float relief = radii[cell] - blurred[cell];
        radii[cell] += (float) (occlusal * relief * (relief < 0 ? 1.6 : 0.2));
      }
    }
    return radii;
  }

  public static CrownModel readFrom(InputStream stream) throws IOException {
    var in = new DataInputStream(new BufferedInputStream(new GZIPInputStream(stream)));
    if (!FORMAT.equals(in.readUTF())) {
      throw new CuspidException("it is not in the format " + FORMAT);
    }
    String credit = in.readUTF();
    List<CrownShapeStatistics> kinds = new ArrayList<>();
    byte[] bytes = new byte[2 * SHAPE_VECTOR_LENGTH];
    while (kinds.size() < CrownKind.COUNT) {
      int specimenCount = in.readInt();
      Vec3 halfExtents = new Vec3(in.readFloat(), in.readFloat(), in.readFloat());
      List<float[]> vectors = new ArrayList<>();
      while (vectors.size() <= MODE_COUNT) {
        in.readFully(bytes);
        float[] vector = new float[SHAPE_VECTOR_LENGTH];
        int quantised = 0;
        for (int i = 0; i < SHAPE_VECTOR_LENGTH; i++) {
          quantised += bytes[2 * i] << 8 | bytes[2 * i + 1] & 0xff;
          vector[i] = quantised * QUANTISATION_STEP;
        }
        vectors.add(vector);
      }
      kinds.add(new CrownShapeStatistics(specimenCount, halfExtents, vectors));
    }
    return new CrownModel(credit, kinds);
  }

  public void writeTo(OutputStream stream) throws IOException {
    GZIPOutputStream zip = new GZIPOutputStream(stream);
    var out = new DataOutputStream(new BufferedOutputStream(zip));
    out.writeUTF(FORMAT);
    out.writeUTF(credit);
    for (CrownShapeStatistics statistics : kinds) {
      out.writeInt(statistics.specimenCount());
      out.writeFloat((float) statistics.halfExtents().x());
      out.writeFloat((float) statistics.halfExtents().y());
      out.writeFloat((float) statistics.halfExtents().z());
      for (float[] vector : statistics.vectors()) {
        // Adjacent values are similar, so delta encoding compresses well.
        int previous = 0;
        for (float value : vector) {
          int quantised = Math.round(value / QUANTISATION_STEP);
          out.writeShort(quantised - previous);
          previous = quantised;
        }
      }
    }
    out.flush();
    zip.finish();
  }
}
