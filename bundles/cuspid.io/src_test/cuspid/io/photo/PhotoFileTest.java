package cuspid.io.photo;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuspid.data.CuspidException;
import cuspid.data.Photo;
import cuspid.io.IoTestSupport;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class PhotoFileTest {
  @TempDir Path directory;

  @Test
  void everyExifOrientationGivesSameUprightImage() {
    Path exif = Path.of(System.getProperty("cuspid.shared", "absent"), "data/formats/exif");
    assumeTrue(Files.isDirectory(exif), "the third-party test files are absent");
    Photo upright = PhotoFile.readPhoto(exif.resolve("Landscape_1.jpg")).photo();
    for (int orientation = 0; orientation <= 8; orientation++) {
      PhotoFile photoFile = PhotoFile.readPhoto(exif.resolve("Landscape_" + orientation + ".jpg"));
      assertEquals(List.of(1800, 1200), List.of(photoFile.width(), photoFile.height()));
      int[] pixels = photoFile.photo().pixels();
      double meanAbsoluteError =
          IntStream.range(0, pixels.length)
              .map(i -> Math.abs((pixels[i] & 0xff) - (upright.pixels()[i] & 0xff)))
              .average()
              .orElseThrow();
      assertTrue(meanAbsoluteError < 4, orientation + " differs by " + meanAbsoluteError);
    }
  }

  @Test
  void pngAndTiffPreserveRgbAndGreyValues() throws IOException {
    BufferedImage image = createNoiseImage(5, 3);
    int[] rgb =
        Arrays.stream(image.getRGB(0, 0, 5, 3, null, 0, 5)).map(p -> p & 0xffffff).toArray();
    assertArrayEquals(rgb, PhotoFile.readPhoto(writeImage(image, "png", "a.PNG")).photo().pixels());
    assertArrayEquals(
        rgb, PhotoFile.readPhoto(writeImage(image, "tiff", "ä b.tif")).photo().pixels());
    var grey = new BufferedImage(1, 1, BufferedImage.TYPE_USHORT_GRAY);
    grey.getRaster().setSample(0, 0, 0, 0x4040);
    assertEquals(
        0x404040, PhotoFile.readPhoto(writeImage(grey, "png", "grey.png")).photo().pixels()[0]);
  }

  @Test
  void greyWithAlphaKeepsItsValue() {
    Path file = IoTestSupport.getSharedFile("regressions/other/grey_alpha.png");
    assertEquals(128, PhotoFile.readPhoto(file).computeMeanIntensity());
  }

  @Test
  void subsamplesLargePhotograph() throws IOException {
    PhotoFile photoFile =
        PhotoFile.readPhoto(writeImage(createNoiseImage(4000, 30), "jpeg", "wide.jpg"));
    assertEquals(
        List.of(4000, 1334, 10),
        List.of(photoFile.width(), photoFile.photo().width(), photoFile.photo().height()));
  }

  @Test
  void rejectsCorruptOversizedAndUnsupportedFiles() throws IOException {
    for (String format : List.of("jpeg", "png", "tiff")) {
      Path file = writeImage(createNoiseImage(64, 64), format, "cut." + format);
      Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) * 2 / 3));
      assertRejected("cut." + format + ": the image", () -> PhotoFile.readPhoto(file));
    }
    Path oversized = writeImage(createNoiseImage(4, 4), "png", "huge.png");
    Files.write(
        oversized,
        ByteBuffer.wrap(Files.readAllBytes(oversized))
            .putInt(16, 20_000)
            .putInt(20, 20_000)
            .array());
    assertRejected("400,000,000 pixels", () -> PhotoFile.readPhoto(oversized));
    assertRejected(
        "not a JPEG",
        () -> PhotoFile.readPhoto(Files.writeString(directory.resolve("a.jpg"), "text")));
    assertRejected(
        "export", () -> PhotoFile.readPhoto(writeImage(createNoiseImage(4, 4), "tiff", "raw.NEF")));
  }

  private static void assertRejected(String expectedMessage, Executable action) {
    String message = assertThrows(CuspidException.class, action).getMessage();
    assertTrue(message.contains(expectedMessage), message);
  }

  private static BufferedImage createNoiseImage(int width, int height) {
    var image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
    image.setRGB(
        0, 0, width, height, new SplittableRandom(1).ints(width * height).toArray(), 0, width);
    return image;
  }

  private Path writeImage(BufferedImage image, String format, String name) throws IOException {
    Path file = directory.resolve(name);
    assertTrue(ImageIO.write(image, format, file.toFile()));
    return file;
  }

  @Test
  void appliesPngExifOrientation() throws IOException {
    Path file = writeImage(createNoiseImage(5, 3), "png", "turned.png");
    byte[] png = Files.readAllBytes(file);
    byte[] chunk =
        HexFormat.of()
            .parseHex(
                "0000001a65584966"
                    + "4d4d002a000000080001"
                    + "011200030000000100060000"
                    + "0000000000000000");
    int headerEnd = 33;
    var rotated = ByteBuffer.allocate(png.length + chunk.length).put(png, 0, headerEnd).put(chunk);
    Files.write(file, rotated.put(png, headerEnd, png.length - headerEnd).array());
    PhotoFile photoFile = PhotoFile.readPhoto(file);
    assertEquals(
        List.of(6, 3, 5), List.of(photoFile.orientation(), photoFile.width(), photoFile.height()));
  }
}
