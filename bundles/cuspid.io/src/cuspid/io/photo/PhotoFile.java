package cuspid.io.photo;

import cuspid.data.CuspidException;
import cuspid.data.Photo;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.DataBufferInt;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.stream.FileImageInputStream;

/**
 * A decoded photograph with its EXIF orientation applied.
 *
 * @param width of the oriented photograph at full resolution
 * @param orientation the EXIF orientation, from 1 (as stored) to 8
 * @param photo subsampled by an integer factor to less than twice {@link #MIN_SUBSAMPLED_SIZE}
 */
public record PhotoFile(String format, int width, int height, int orientation, Photo photo) {
  /**
   * The minimum length of the longer side after subsampling; several times a network's input size.
   */
  public static final int MIN_SUBSAMPLED_SIZE = 1024;

  private static final List<String> EXTENSIONS = List.of("jpg", "jpeg", "png", "tif", "tiff");
  private static final List<String> UNSUPPORTED_EXTENSIONS =
      List.of("heic", "heif", "webp", "dng", "cr2", "cr3", "nef", "arw");

  /** No image, not even a blank one, exceeds this compression ratio. */
  private static final int MAX_COMPRESSION_RATIO = 2048;

  /** The JPEG decoder reports these only as warnings, and fills the missing pixels with grey. */
  private static final Pattern CORRUPTION_WARNING =
      Pattern.compile("(?i)truncated|premature|bad huffman|instead of RST");

  /**
   * Tests the extension. Unsupported image formats also match, so that their failure is reported.
   */
  public static boolean isPhoto(Path file) {
    String extension = InputFiles.getExtension(file);
    return EXTENSIONS.contains(extension) || UNSUPPORTED_EXTENSIONS.contains(extension);
  }

  public static PhotoFile readPhoto(Path file) {
    return InputFiles.parseFile(file, InputLimit.PHOTO_BYTES, PhotoFile::parseImageFile);
  }

  /** Returns the mean over the three channels of the subsampled pixels, from 0 to 255. */
  public double computeMeanIntensity() {
    long sum = 0;
    for (int rgb : photo.pixels()) {
      sum += (rgb >> 16) + (rgb >> 8 & 0xff) + (rgb & 0xff);
    }
    return sum / (3.0 * photo.pixels().length);
  }

  private static PhotoFile parseImageFile(Path file) throws IOException {
    try (var in = new FileImageInputStream(file.toFile())) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      // A camera raw file is detected as a TIFF whose first image is only a thumbnail.
      if (!readers.hasNext() || UNSUPPORTED_EXTENSIONS.contains(InputFiles.getExtension(file))) {
        throw new CuspidException("not a JPEG, PNG or TIFF file; export it as one of these");
      }
      ImageReader reader = readers.next();
      try {
        reader.setInput(in, true, true);
        int width = reader.getWidth(0);
        int height = reader.getHeight(0);
        checkDeclaredSize(reader, Files.size(file));
        Photo stored =
            decodeImage(reader, Math.max(1, Math.max(width, height) / MIN_SUBSAMPLED_SIZE));
        int orientation = ExifOrientation.readOrientation(file, reader.getFormatName());
        boolean transposed = orientation >= 5;
        return new PhotoFile(
            reader.getFormatName().toUpperCase(Locale.ROOT).replaceFirst("^TIF$", "TIFF"),
            transposed ? height : width,
            transposed ? width : height,
            orientation,
            ExifOrientation.applyOrientation(stored, orientation));
      } catch (CuspidException e) {
        throw e;
      } catch (IOException | RuntimeException e) {
        String cause = Objects.toString(e.getMessage(), "unexpected end of file");
        throw new CuspidException("the image cannot be decoded: " + cause, e);
      } finally {
        reader.dispose();
      }
    }
  }

  /**
   * TIFF tiles are decoded whole, so the limits apply to the tile size as well as to the image
   * size.
   */
  private static void checkDeclaredSize(ImageReader reader, long fileBytes) throws IOException {
    long width = Math.max(reader.getWidth(0), reader.getTileWidth(0));
    // A single-strip TIFF may declare more rows per strip than the image has.
    long height =
        Math.max(reader.getHeight(0), reader.isImageTiled(0) ? reader.getTileHeight(0) : 0);
    InputLimit.PIXELS.checkCount(width * height);
    InputLimit.PHOTO_SIDE.checkCount(Math.max(width, height));
    ImageTypeSpecifier type = reader.getRawImageType(0);
    int bitsPerPixel =
        type == null ? Integer.SIZE : IntStream.of(type.getSampleModel().getSampleSize()).sum();
    if (width * height * bitsPerPixel / Byte.SIZE > MAX_COMPRESSION_RATIO * fileBytes) {
      throw new CuspidException(
          "the file is truncated: it is too small for " + width + " by " + height + " pixels");
    }
  }

  /**
   * Java 2D takes grey samples for linear light and would brighten them; files store them in sRGB.
   */
  private static Photo convertGreyImage(BufferedImage image) {
    ColorModel model = image.getColorModel();
    int width = image.getWidth();
    int[] pixels = new int[width * image.getHeight()];
    Object sample = null;
    float[] components = new float[model.getNumComponents()];
    for (int i = 0; i < pixels.length; i++) {
      sample = image.getRaster().getDataElements(i % width, i / width, sample);
      model.getNormalizedComponents(sample, components, 0);
      float grey = components[0] * (model.hasAlpha() ? components[1] : 1);
      pixels[i] = 0x010101 * Math.clamp(Math.round(255 * grey), 0, 255);
    }
    return new Photo(width, image.getHeight(), pixels);
  }

  private static Photo decodeImage(ImageReader reader, int subsamplingFactor) throws IOException {
    List<String> corruptionWarnings = new ArrayList<>();
    reader.addIIOReadWarningListener((source, warning) -> {
      if (CORRUPTION_WARNING.matcher(warning).find()) {
        corruptionWarnings.add(warning);
        source.abort();
      }
    });
    ImageReadParam readParameters = reader.getDefaultReadParam();
    readParameters.setSourceSubsampling(subsamplingFactor, subsamplingFactor, 0, 0);
    BufferedImage image = reader.read(0, readParameters);
    if (!corruptionWarnings.isEmpty()) {
      throw new CuspidException(
          "the image is corrupt or truncated: " + corruptionWarnings.getFirst());
    }
    // Without the printer's ICC profile, the converted colours would be far too light.
    if (image.getColorModel().getNumColorComponents() > 3) {
      throw new CuspidException("the CMYK colour space is not supported; export it as RGB");
    }
    if (image.getColorModel().getColorSpace().getType() == ColorSpace.TYPE_GRAY) {
      return convertGreyImage(image);
    }
    var rgb = new BufferedImage(image.getWidth(), image.getHeight(), BufferedImage.TYPE_INT_RGB);
    Graphics2D graphics = rgb.createGraphics();
    graphics.drawImage(image, 0, 0, Color.BLACK, null);
    graphics.dispose();
    int[] pixels = ((DataBufferInt) rgb.getRaster().getDataBuffer()).getData();
    return new Photo(rgb.getWidth(), rgb.getHeight(), pixels);
  }
}
