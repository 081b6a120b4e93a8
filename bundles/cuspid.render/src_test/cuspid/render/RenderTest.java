package cuspid.render;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothBox;
import cuspid.data.ToothBoxes;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RenderTest {
  /** Two squares with side 20, on the -x and the +x side. */
  private static final Mesh TWO_SQUARES =
      new Mesh(
          new float[] {
            -25, -10, 0, -5, -10, 0, -5, 10, 0, -25, 10, 0, 5, -10, 0, 25, -10, 0, 25, 10, 0, 5, 10,
            0
          },
          new int[] {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7});

  private static final OrthographicCamera TOP_CAMERA =
      new OrthographicCamera(Pose.IDENTITY, 300, 200, 0.2);

  @Test
  void rasterizationIsExactForBothWindings() {
    for (Mesh mesh : List.of(TWO_SQUARES, TWO_SQUARES.flipWinding())) {
      FaceIdBuffer raster = FaceIdBuffer.rasterize(mesh, TOP_CAMERA);
      assertEquals(
          2 * 100 * 100,
          Arrays.stream(raster.faces).filter(face -> face != FaceIdBuffer.NONE).count());
      assertEquals(1, raster.getFace(30, 55));
      assertEquals(2, raster.getFace(270, 145));
      assertEquals(FaceIdBuffer.NONE, raster.getFace(-1, 100));
    }
    assertArrayEquals(
        MeshScene.of(TWO_SQUARES, 0x808080).renderImage(TOP_CAMERA).getPixels(),
        MeshScene.of(TWO_SQUARES.flipWinding(), 0x808080).renderImage(TOP_CAMERA).getPixels());
  }

  @Test
  void matchesRayCasting() {
    Random random = new Random(1);
    float[] vertices = new float[9 * 30];
    for (int i = 0; i < vertices.length; i++) {
      vertices[i] = random.nextFloat(-40, 40);
    }
    int[] faces = new int[90];
    Arrays.setAll(faces, i -> i);
    Mesh soup = new Mesh(vertices, faces);
    FaceIdBuffer raster =
        FaceIdBuffer.rasterize(soup, new OrthographicCamera(Pose.IDENTITY, 60, 50, 1));
    int mismatchCount = 0;
    for (int i = 0; i < 60 * 50; i++) {
      int column = i % 60;
      int row = i / 60;
      mismatchCount +=
          raster.getFace(column, row) == castRay(soup, column - 29.5, 24.5 - row) ? 0 : 1;
    }
    assertTrue(
        mismatchCount <= 6, mismatchCount + " pixels differ, more than subpixel snapping explains");
  }

  private static int castRay(Mesh mesh, double x, double y) {
    int nearest = FaceIdBuffer.NONE;
    double maxDepth = Double.NEGATIVE_INFINITY;
    for (int face = 0; face < mesh.faceCount(); face++) {
      Vec3 normal = mesh.areaVector(face);
      Vec3 hit =
          new Vec3(x, y, mesh.corner(face, 0).minus(new Vec3(x, y, 0)).dot(normal) / normal.z());
      boolean inside = true;
      for (int corner = 0; corner < 3; corner++) {
        Vec3 from = mesh.corner(face, corner);
        inside &=
            mesh.corner(face, (corner + 1) % 3).minus(from).cross(hit.minus(from)).dot(normal) >= 0;
      }
      if (inside && hit.z() > maxDepth) {
        maxDepth = hit.z();
        nearest = face;
      }
    }
    return nearest;
  }

  @ParameterizedTest
  @EnumSource
  void viewsFollowDentalConvention(Jaw jaw) {
    Vec3 right = jaw == Jaw.UPPER ? Vec3.X.times(-1) : Vec3.X;
    Vec3 cranial = jaw == Jaw.UPPER ? Vec3.Z.times(-1) : Vec3.Z;
    assertEquals(-1, DentalView.OCCLUSAL.getCameraPose(Pose.IDENTITY, jaw).apply(right).x(), 1e-9);
    assertEquals(1, DentalView.OCCLUSAL.getCameraPose(Pose.IDENTITY, jaw).apply(Vec3.Z).z(), 1e-9);
    assertEquals(-1, DentalView.FRONT.getCameraPose(Pose.IDENTITY, jaw).apply(right).x(), 1e-9);
    assertEquals(1, DentalView.FRONT.getCameraPose(Pose.IDENTITY, jaw).apply(cranial).y(), 1e-9);
    assertEquals(1, DentalView.RIGHT.getCameraPose(Pose.IDENTITY, jaw).apply(right).z(), 1e-9);
    assertEquals(1, DentalView.RIGHT.getCameraPose(Pose.IDENTITY, jaw).apply(Vec3.Y).x(), 1e-9);
    assertEquals(-1, DentalView.LEFT.getCameraPose(Pose.IDENTITY, jaw).apply(Vec3.Y).x(), 1e-9);
  }

  @Test
  void backProjectsPixelsOntoFaces() {
    FaceIdBuffer raster =
        FaceIdBuffer.rasterize(
            TWO_SQUARES,
            new OrthographicCamera(Pose.of(new Vec3(15, 0, 0), Vec3.Y, Vec3.Z, 1), 10, 10, 1));
    float[] pixels = new float[100];
    Arrays.fill(pixels, 3);
    assertArrayEquals(new float[] {Float.NaN, Float.NaN, 3, 3}, raster.backProject(pixels, 4));
  }

  @Test
  void silhouettesAreAntiAliased() {
    OrthographicCamera shifted =
        new OrthographicCamera(Pose.of(new Vec3(0.1, 0, 0), Vec3.Y, Vec3.Z, 1), 300, 200, 0.2);
    int[] pixels = MeshScene.of(TWO_SQUARES, 0).renderImage(shifted).getPixels();
    int inside = pixels[100 * 300 + 25] & 0xff;
    assertEquals((255 + inside) / 2.0, pixels[100 * 300 + 24] & 0xff, 1);
  }

  @Test
  void labelColoursAndNumbersAreOnCorrectSide() {
    ToothLabels labels =
        ToothLabels.of(Scan.of(TWO_SQUARES), Jaw.LOWER, new byte[] {31, 31, 41, 41});
    OrthographicCamera camera = PreviewRenderer.createCamera(labels, 640, _ -> Pose.IDENTITY);
    RgbImage image = PreviewRenderer.renderLabels(labels, camera);
    RgbImage uniformImage =
        MeshScene.of(TWO_SQUARES, ColourPalette.getToothColour(41)).renderImage(camera);
    int leftPixelIndex = 230 * 640 + 100;
    assertEquals(uniformImage.getPixels()[leftPixelIndex], image.getPixels()[leftPixelIndex]);
    assertNotEquals(
        uniformImage.getPixels()[leftPixelIndex], image.getPixels()[leftPixelIndex + 440]);
    assertTrue(
        Arrays.stream(image.getPixels()).filter(rgb -> rgb == ColourPalette.FOREGROUND).count()
            > 10);
  }

  @Test
  void rendersEmptyAndDegenerateValues() {
    Scan scan = Scan.of(TWO_SQUARES).withOrientation(Pose.IDENTITY, Jaw.UPPER, false);
    ToothBoxes outside =
        new ToothBoxes(scan, List.of(new ToothBox(11, 1, 90, 90, 99, 99, new float[0])), 0);
    Mesh point = new Mesh(new float[3], new int[3]);
    for (Object value :
        List.of(point, outside, ToothLabels.of(Scan.of(TWO_SQUARES), Jaw.UPPER, new byte[4]))) {
      assertEquals(64, PreviewRenderer.renderPreview(value, 64, null).orElseThrow().getWidth());
    }
    assertEquals(200, PreviewRenderer.renderCrops(outside, 200).getWidth());
    assertTrue(PreviewRenderer.renderPreview("text", 64, null).isEmpty());
    assertThrows(
        CuspidException.class, () -> new OrthographicCamera(Pose.IDENTITY, 100_000, 100_000, 1));
  }

  @Test
  void imageIoDecodesThePng() throws IOException {
    RgbImage image = new RgbImage(37, 11, 0);
    Random random = new Random(2);
    Arrays.setAll(image.getPixels(), _ -> random.nextInt(1 << 24));
    int[] decoded =
        ImageIO.read(new ByteArrayInputStream(image.toPng())).getRGB(0, 0, 37, 11, null, 0, 37);
    assertArrayEquals(
        image.getPixels(), Arrays.stream(decoded).map(argb -> argb & 0xffffff).toArray());
  }

  @Test
  void everyGlyphMatchesItsMeasuredWidth() {
    for (char character = '!'; character <= '~'; character++) {
      RgbImage image = new RgbImage(60, 60, ColourPalette.BACKGROUND);
      image.drawText(String.valueOf(character), 10, 30, 24, 0);
      int[] drawnColumns =
          IntStream.range(0, 3600)
              .filter(i -> image.getPixels()[i] == 0)
              .map(i -> i % 60)
              .sorted()
              .toArray();
      assertEquals(
          10 + RgbImage.measureTextWidth(String.valueOf(character), 24),
          drawnColumns[drawnColumns.length - 1],
          2);
    }
  }

  @Test
  void colourMapClampsValuesAndMarksNaN() {
    ColourMap map = new ColourMap(0, 2, List.of(0x000000, 0x2040ff));
    assertArrayEquals(
        new int[] {0, 0x102080, 0x2040ff, 0xd0d0d0},
        map.mapValues(new float[] {-1, 1, 9, Float.NaN}));
  }

  /** Simulates protanopia, deuteranopia and tritanopia as in Machado et al. (2009). */
  @Test
  void adjacentToothColoursDifferUnderColourVisionDeficiency() {
    double[][] simulationMatrices = {
      {0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052},
      {0.367, 0.861, -0.228, 0.280, 0.673, 0.047, -0.012, 0.043, 0.969},
      {1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304}
    };
    for (int position = 1; position < Fdi.POSITIONS; position++) {
      int fdi = Fdi.at(Jaw.UPPER, position);
      assertNotEquals(
          ColourPalette.getToothColour(fdi),
          ColourPalette.getToothColour(Fdi.getContralateral(fdi)));
      for (double[] matrix : simulationMatrices) {
        assertTrue(
            simulateColourVision(matrix, fdi)
                    .distance(simulateColourVision(matrix, Fdi.at(Jaw.UPPER, position - 1)))
                > 0.3,
            "tooth " + fdi);
      }
    }
  }

  private static Vec3 simulateColourVision(double[] matrix, int fdi) {
    double[] simulated = new double[3];
    for (int i = 0; i < 9; i++) {
      simulated[i / 3] +=
          matrix[i]
              * Math.pow(
                  (ColourPalette.getToothColour(fdi) >> (16 - 8 * (i % 3)) & 0xff) / 255.0, 2.2);
    }
    Arrays.setAll(simulated, i -> Math.pow(Math.max(0, simulated[i]), 1 / 2.2));
    return new Vec3(simulated[0], simulated[1], simulated[2]);
  }
}
