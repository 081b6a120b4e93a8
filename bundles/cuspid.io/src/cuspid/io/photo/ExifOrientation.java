package cuspid.io.photo;

import com.drew.imaging.ImageProcessingException;
import com.drew.imaging.jpeg.JpegMetadataReader;
import com.drew.imaging.tiff.TiffMetadataReader;
import com.drew.lang.ByteArrayReader;
import com.drew.metadata.Metadata;
import com.drew.metadata.exif.ExifIFD0Directory;
import com.drew.metadata.exif.ExifReader;
import cuspid.data.CuspidException;
import cuspid.data.Photo;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Reads and applies the EXIF orientation tag, from 1 (as stored) to 8. */
final class ExifOrientation {
  /** The chunk type eXIf. */
  private static final int PNG_EXIF_CHUNK_TYPE = 0x65584966;

  private ExifOrientation() {}

  /** Reads only EXIF: other metadata is slow to parse, and may be a decompression bomb. */
  private static Metadata readExif(Path file, String format)
      throws IOException, ImageProcessingException {
    return switch (format.toLowerCase(Locale.ROOT)) {
      case "jpeg" -> JpegMetadataReader.readMetadata(file.toFile(), List.of(new ExifReader()));
      case "tif", "tiff" -> TiffMetadataReader.readMetadata(file.toFile());
      case "png" -> readPngExif(InputFiles.readBytes(file));
      default -> new Metadata();
    };
  }

  /** After the signature, a PNG is a sequence of chunks: length, type, data and CRC. */
  private static Metadata readPngExif(ByteBuffer png) {
    Metadata metadata = new Metadata();
    for (long offset = 8;
        offset + 12 <= png.limit();
        offset += 12 + Integer.toUnsignedLong(png.getInt((int) offset))) {
      int start = (int) offset + 8;
      if (png.getInt(start - 4) == PNG_EXIF_CHUNK_TYPE) {
        byte[] exif = new byte[InputLimit.HEADER_BYTES.checkCount(png.getInt(start - 8))];
        png.get(start, exif);
        new ExifReader().extract(new ByteArrayReader(exif), metadata);
        break;
      }
    }
    return metadata;
  }

  static int readOrientation(Path file, String format) throws IOException {
    try {
      var exif = readExif(file, format).getFirstDirectoryOfType(ExifIFD0Directory.class);
      Integer orientation =
          exif == null ? null : exif.getInteger(ExifIFD0Directory.TAG_ORIENTATION);
      return orientation == null || orientation < 1 || orientation > 8 ? 1 : orientation;
    } catch (ImageProcessingException e) {
      throw new CuspidException("the EXIF orientation cannot be read: " + e.getMessage(), e);
    }
  }

  static Photo applyOrientation(Photo stored, int orientation) {
    int storedWidth = stored.width();
    int storedHeight = stored.height();
    boolean flipHorizontal = List.of(2, 3, 7, 8).contains(orientation);
    boolean flipVertical = List.of(3, 4, 6, 7).contains(orientation);
    int start =
        (flipHorizontal ? storedWidth - 1 : 0)
            + (flipVertical ? (storedHeight - 1) * storedWidth : 0);
    int columnStride = flipHorizontal ? -1 : 1;
    int rowStride = flipVertical ? -storedWidth : storedWidth;
    boolean transposed = orientation >= 5;
    int width = transposed ? storedHeight : storedWidth;
    int height = transposed ? storedWidth : storedHeight;
    int strideX = transposed ? rowStride : columnStride;
    int strideY = transposed ? columnStride : rowStride;
    int[] source = stored.pixels();
    int[] pixels = new int[source.length];
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        pixels[y * width + x] = source[start + y * strideY + x * strideX] & 0xffffff;
      }
    }
    return new Photo(width, height, pixels);
  }
}
