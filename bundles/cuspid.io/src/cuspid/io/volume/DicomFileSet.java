package cuspid.io.volume;

import cuspid.data.CuspidException;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import cuspid.io.ZipArchive;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** DICOM files in a directory or a zip archive, named by their relative paths. */
final class DicomFileSet implements Closeable {
  private static final int MAX_DIRECTORY_DEPTH = 6;

  private final Path root;
  private final @Nullable ZipArchive archive;

  /** {@code root} is a directory or a zip archive. */
  DicomFileSet(Path root) throws IOException {
    this.root = root;
    archive = ZipArchive.isArchive(root) ? ZipArchive.open(root) : null;
  }

  static boolean isDicomDir(Path file) {
    return "DICOMDIR".equalsIgnoreCase(InputFiles.getFileName(file)) && !Files.isDirectory(file);
  }

  static boolean isDicomArchive(Path file) {
    if (!ZipArchive.isArchive(file)) {
      return false;
    }
    try (ZipArchive zip = ZipArchive.open(file)) {
      for (String name : zip.getEntryNames()) {
        if (DicomFile.isDicom(zip.readPrefix(name, DicomFile.SIGNATURE_BYTES))) {
          return true;
        }
      }
      return false;
    } catch (IOException | CuspidException _) {
      return false;
    }
  }

  /** Lists the DICOM files under {@code directory} recursively, excluding hidden files. */
  static List<Path> listFiles(Path directory) {
    try (Stream<Path> files =
        Files.walk(directory, MAX_DIRECTORY_DEPTH, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(
              file -> !InputFiles.getFileName(file).startsWith(".") && Files.isRegularFile(file))
          .filter(file -> "dcm".equals(InputFiles.getExtension(file)) || DicomFile.isDicom(file))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new CuspidException("cannot be searched (" + e.getMessage() + ")", e);
    }
  }

  List<String> listNames() throws IOException {
    if (archive == null) {
      return listFiles(root).stream().map(file -> root.relativize(file).toString()).toList();
    }
    List<String> names = new ArrayList<>();
    for (String name : archive.getEntryNames()) {
      if (name.toLowerCase(Locale.ROOT).endsWith(".dcm")
          || DicomFile.isDicom(archive.readPrefix(name, DicomFile.SIGNATURE_BYTES))) {
        names.add(name);
      }
    }
    return names;
  }

  /** Resolves a DICOMDIR's references, ignoring letter case, which a mounted disc may change. */
  List<String> resolveReferences(List<String> fileIds) throws IOException {
    Map<String, String> namesById = new HashMap<>();
    listNames().forEach(name -> namesById.put(toFileId(name), name));
    List<String> names = new ArrayList<>();
    for (String fileId : fileIds) {
      String name = namesById.get(toFileId(fileId));
      if (name == null) {
        throw new CuspidException(
            "it lists the file %s, which is missing; to read the remaining files, specify the directory"
                .formatted(fileId.replaceAll("\\P{Print}", "?")));
      }
      names.add(name);
    }
    return names.stream().distinct().toList();
  }

  private static String toFileId(String name) {
    return name.replace('\\', '/').toUpperCase(Locale.ROOT);
  }

  DicomFile readFile(String name) throws IOException {
    if (archive != null) {
      return DicomFile.parseContent(archive.readEntry(name));
    }
    Path file = root.resolve(name);
    InputLimit.DICOM_BYTES.checkCount(Files.size(file));
    return DicomFile.parseContent(InputFiles.readBytes(file));
  }

  @Override
  public void close() throws IOException {
    if (archive != null) {
      archive.close();
    }
  }
}
