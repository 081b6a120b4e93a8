package cuspid.external;

import cuspid.api.CaseContext;
import cuspid.api.Context;
import cuspid.api.Progress;
import cuspid.data.Case;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.Vec3;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A sinusoidal strip of 40 by 20 mm, with teeth 11 and 21 as squares on either side of x = 0. */
final class StripFixtures {
  static final Mesh MESH = createStrip(-20, 20, -10, 10, 0.5);
  static final Scan SCAN = Scan.of(MESH).withOrientation(Pose.IDENTITY, Jaw.UPPER, false);
  static final byte[] GROUND_TRUTH = labelPoints(MESH.faceCentres());

  private StripFixtures() {}

  static Mesh createStrip(double minX, double maxX, double minY, double maxY, double spacing) {
    int columnCount = (int) Math.round((maxX - minX) / spacing) + 1;
    int vertexCount = columnCount * ((int) Math.round((maxY - minY) / spacing) + 1);
    float[] vertices = new float[3 * vertexCount];
    for (int i = 0; i < vertexCount; i++) {
      double x = minX + spacing * (i % columnCount);
      double y = minY + spacing * Math.floorDiv(i, columnCount);
      new Vec3(x, y, Math.sin(x / 3) * Math.cos(y / 3)).writeTo(vertices, i);
    }
    int[] faces =
        IntStream.range(0, vertexCount - columnCount)
            .filter(i -> (i + 1) % columnCount != 0)
            .flatMap(i ->
                IntStream.of(
                    i, i + 1, i + columnCount + 1, i, i + columnCount + 1, i + columnCount))
            .toArray();
    return new Mesh(vertices, faces);
  }

  static byte[] labelPoints(float[] points) {
    byte[] labels = new byte[points.length / 3];
    for (int i = 0; i < labels.length; i++) {
      Vec3 point = Vec3.at(points, i);
      boolean tooth = Math.abs(point.x()) < 8 && Math.abs(point.y()) < 4;
      labels[i] = (byte) (!tooth ? 0 : point.x() < 0 ? 11 : 21);
    }
    return labels;
  }

  static String formatLabelJson(String field, byte[] labels) {
    return "{\"" + field + "\": " + Arrays.toString(labels) + "}";
  }

  /** A minimal context for the case "anna", which appends node outputs to {@code outputs}. */
  static CaseContext createContext(
      Object input, Path directory, Progress progress, List<Object> outputs) {
    return (CaseContext)
        Proxy.newProxyInstance(
            CaseContext.class.getClassLoader(),
            new Class<?>[] {CaseContext.class},
            (_, method, arguments) ->
                switch (method.getName()) {
                  case "subject" -> Case.of("anna");
                  case "get" -> input;
                  case "progress" -> progress;
                  case "threads" -> 1;
                  case "put" -> outputs.add(arguments[1]);
                  case "note" -> null;
                  case "shared" -> ((Supplier<?>) arguments[1]).get();
                  case "getWorkDirectory" ->
                      Files.createDirectories(directory.resolve("work, \"a\""));
                  case "write" -> {
                    Path file = directory.resolve((String) arguments[0]);
                    Files.createDirectories(file.getParent());
                    try (OutputStream out = Files.newOutputStream(file)) {
                      ((Context.Content) arguments[1]).writeTo(out);
                    }
                    yield file;
                  }
                  default -> throw new UnsupportedOperationException(method.getName());
                });
  }
}
