package cuspid.product;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A labelled 3D-IOSSeg scan that is read, modified, written and scored independently of the
 * product's code. Its crowns point along +y, and its incisors lie towards +x.
 */
record RealScanFixture(List<LabelledFace> faces) {
  private static final int FACE_COUNT = 16_000;
  private static final int BYTES_PER_FACE = 1 + 3 * 4 + 4;

  record ScanPoint(double x, double y, double z) {
    ScanPoint plus(double dx, double dy, double dz) {
      return new ScanPoint(x + dx, y + dy, z + dz);
    }

    ScanPoint times(double factor) {
      return new ScanPoint(x * factor, y * factor, z * factor);
    }

    ScanPoint computeMidpoint(ScanPoint other) {
      return plus(other.x, other.y, other.z).times(0.5);
    }

    double computeDistance(ScanPoint other) {
      return Math.hypot(x - other.x, Math.hypot(y - other.y, z - other.z));
    }
  }

  record LabelledFace(ScanPoint a, ScanPoint b, ScanPoint c, int fdi) {
    double computeArea() {
      double ab = a.computeDistance(b);
      double bc = b.computeDistance(c);
      double ca = c.computeDistance(a);
      double semiperimeter = (ab + bc + ca) / 2;
      return Math.sqrt(
          Math.max(
              0,
              semiperimeter * (semiperimeter - ab) * (semiperimeter - bc) * (semiperimeter - ca)));
    }

    Stream<LabelledFace> subdivideFace() {
      ScanPoint ab = a.computeMidpoint(b);
      ScanPoint bc = b.computeMidpoint(c);
      ScanPoint ca = c.computeMidpoint(a);
      return Stream.of(
          new LabelledFace(a, ab, ca, fdi),
          new LabelledFace(ab, b, bc, fdi),
          new LabelledFace(ca, bc, c, fdi),
          new LabelledFace(ab, bc, ca, fdi));
    }
  }

  static Path resolveFile(String name) {
    Path scanDirectory = Path.of(System.getProperty("cuspid.shared"), "data/3d-iosseg/train");
    assumeTrue(Files.isDirectory(scanDirectory), "needs the real scans in " + scanDirectory);
    return scanDirectory.resolve(name);
  }

  static RealScanFixture readScan(String name) throws IOException {
    Path path = resolveFile(name + ".ply");
    Map<String, Integer> fdiByColour = new HashMap<>();
    ProductRunner.readJson(path.getParent().resolveSibling("palette.json"))
        .getAsJsonObject()
        .getAsJsonObject(name.endsWith("U") ? "upper" : "lower")
        .asMap()
        .forEach((fdi, colour) -> fdiByColour.put(colour.toString(), Integer.valueOf(fdi)));
    byte[] file = Files.readAllBytes(path);
    int bodyOffset = new String(file, StandardCharsets.ISO_8859_1).indexOf("end_header\n") + 11;
    ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    List<LabelledFace> faces = new ArrayList<>();
    for (int offset = file.length - FACE_COUNT * BYTES_PER_FACE;
        offset < file.length;
        offset += BYTES_PER_FACE) {
      ScanPoint[] corners = new ScanPoint[3];
      for (int i = 0; i < 3; i++) {
        int vertex = bodyOffset + 12 * bytes.getInt(offset + 1 + 4 * i);
        corners[i] =
            new ScanPoint(
                bytes.getFloat(vertex), bytes.getFloat(vertex + 4), bytes.getFloat(vertex + 8));
      }
      String colour =
          "["
              + (file[offset + 13] & 255)
              + ","
              + (file[offset + 14] & 255)
              + ","
              + (file[offset + 15] & 255)
              + "]";
      faces.add(
          new LabelledFace(
              corners[0], corners[1], corners[2], fdiByColour.getOrDefault(colour, 0)));
    }
    return new RealScanFixture(faces);
  }

  /** Creates an ellipsoid labelled as gingiva. */
  static RealScanFixture createEllipsoid(ScanPoint centre, double length, double height) {
    int steps = 24;
    List<LabelledFace> faces = new ArrayList<>();
    for (int cell = 0; cell < steps * steps; cell++) {
      ScanPoint[] quad = new ScanPoint[4];
      for (int i = 0; i < 4; i++) {
        int ring = cell / steps + i / 2;
        double azimuth = 2 * Math.PI * ((cell + i % 2) % steps) / steps;
        double polarAngle = Math.PI * ring / steps;
        quad[i] =
            centre.plus(
                length * Math.sin(polarAngle) * Math.cos(azimuth),
                height * Math.cos(polarAngle),
                0.8 * length * Math.sin(polarAngle) * Math.sin(azimuth));
      }
      faces.add(new LabelledFace(quad[0], quad[1], quad[3], 0));
      faces.add(new LabelledFace(quad[0], quad[3], quad[2], 0));
    }
    return new RealScanFixture(faces);
  }

  RealScanFixture flatMapFaces(Function<LabelledFace, Stream<LabelledFace>> mapper) {
    return new RealScanFixture(faces.stream().flatMap(mapper).toList());
  }

  RealScanFixture transformPoints(UnaryOperator<ScanPoint> transform) {
    return flatMapFaces(f ->
        Stream.of(
            new LabelledFace(
                transform.apply(f.a), transform.apply(f.b), transform.apply(f.c), f.fdi)));
  }

  RealScanFixture filterFaces(Predicate<LabelledFace> filter) {
    return new RealScanFixture(faces.stream().filter(filter).toList());
  }

  RealScanFixture plus(RealScanFixture other) {
    return new RealScanFixture(Stream.concat(faces.stream(), other.faces.stream()).toList());
  }

  /** Returns the centroid of a tooth's faces. */
  ScanPoint computeCentroid(int fdi) {
    List<LabelledFace> crown = filterFaces(face -> face.fdi == fdi).faces;
    return crown.stream()
        .map(LabelledFace::a)
        .reduce((p, q) -> p.plus(q.x, q.y, q.z))
        .orElseThrow()
        .times(1.0 / crown.size());
  }

  /** Writes binary STL, rotated about an oblique axis. */
  void writeStl(Path file) throws IOException {
    ByteBuffer stl = ByteBuffer.allocate(84 + 50 * faces.size()).order(ByteOrder.LITTLE_ENDIAN);
    stl.position(80).putInt(faces.size());
    for (LabelledFace face : faces) {
      stl.position(stl.position() + 12);
      for (ScanPoint p : List.of(face.a, face.b, face.c)) {
        stl.putFloat((float) ((2 * p.x - p.y + 2 * p.z) / 3));
        stl.putFloat((float) ((2 * p.x + 2 * p.y - p.z) / 3));
        stl.putFloat((float) ((-p.x + 2 * p.y + 2 * p.z) / 3));
      }
      stl.putShort((short) 0);
    }
    Files.createDirectories(file.getParent());
    Files.write(file, stl.array());
  }

  /**
   * Returns the mean area-weighted Dice over this scan's teeth, excluding small fragments at a cut.
   */
  double computeMeanDice(int[] predictedLabels) {
    double[] groundTruthArea = new double[100];
    double[] predictedArea = new double[100];
    double[] overlapArea = new double[100];
    for (int i = 0; i < faces.size(); i++) {
      LabelledFace face = faces.get(i);
      double area = face.computeArea();
      groundTruthArea[face.fdi] += area;
      predictedArea[predictedLabels[i]] += area;
      overlapArea[face.fdi] += face.fdi == predictedLabels[i] ? area : 0;
    }
    double minArea = 0.15 * Arrays.stream(groundTruthArea, 1, 100).max().orElseThrow();
    return IntStream.range(1, 100)
        .filter(fdi -> groundTruthArea[fdi] > minArea)
        .mapToDouble(fdi -> 2 * overlapArea[fdi] / (groundTruthArea[fdi] + predictedArea[fdi]))
        .average()
        .orElseThrow();
  }
}
