package cuspid.dataset;

import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Table;
import cuspid.io.InputFiles;
import cuspid.io.NamedColumnTable;
import cuspid.io.TableFiles;
import cuspid.io.photo.PhotoFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The photographs discovered in files and directories, each with its case. No image is decoded. */
public record PhotoDataset(List<PhotoEntry> entries) {
  private static final String[] FILE_COLUMN_NAMES = {
    "photo", "photograph", "image", "file", "file name"
  };

  /**
   * One photograph.
   *
   * @param hasTableRow whether the label table has a row for it
   */
  public record PhotoEntry(Case subject, Path file, boolean hasTableRow) {}

  /**
   * Searches directories recursively, skipping hidden directories and nested output directories of
   * runs.
   */
  public static PhotoDataset discover(List<Path> paths) {
    Map<Path, Path> roots = new LinkedHashMap<>();
    for (Path inputPath : paths) {
      Path absolutePath = inputPath.toAbsolutePath().normalize();
      if (Files.isDirectory(absolutePath)) {
        List<Path> found = listPhotos(absolutePath);
        if (found.isEmpty()) {
          throw new CuspidException("no photograph found in " + inputPath);
        }
        found.forEach(file -> roots.putIfAbsent(file, absolutePath));
      } else {
        roots.putIfAbsent(
            absolutePath, Objects.requireNonNullElse(absolutePath.getParent(), absolutePath));
      }
    }
    Map<Path, String> ids = CaseIdGenerator.assignIds(List.copyOf(roots.keySet()));
    List<PhotoEntry> entries = new ArrayList<>();
    roots.forEach((file, root) -> {
      String id = Objects.requireNonNull(ids.get(file));
      entries.add(
          new PhotoEntry(
              new Case(
                  id,
                  null,
                  DatasetDetector.createDatasetName(file, root),
                  Map.of(),
                  TimePoints.parse(file)),
              file,
              false));
    });
    return new PhotoDataset(entries);
  }

  /**
   * Assigns patients and other columns from a case table. A photograph takes the case id of its
   * row, so that it can be joined with other sources. A single photograph matches a single row
   * regardless of its name.
   */
  public PhotoDataset withCaseTable(Path tableFile, Optional<String> sheet) {
    List<String> valueColumns =
        Stream.of(PhotoLabels.getGradeColumnNames(), PhotoLabels.getOverjetColumnNames())
            .flatMap(Stream::of)
            .toList();
    Table table = CaseTable.readRows(tableFile, sheet, valueColumns);
    CaseTable caseTable = new CaseTable(tableFile, table, List.of());
    int nameColumn = CaseTable.findKeyColumn(table);
    int fileColumn = TableFiles.findColumn(table, FILE_COLUMN_NAMES);
    Map<String, List<String>> caseNamesByFile = new HashMap<>();
    for (List<String> row : table.rows()) {
      String name = row.get(nameColumn);
      String file = fileColumn < 0 || row.get(fileColumn).isEmpty() ? name : row.get(fileColumn);
      caseNamesByFile.computeIfAbsent(normalizeKey(file), _ -> new ArrayList<>()).add(name);
    }
    boolean singlePhotoAndRow = entries.size() == 1 && table.rows().size() == 1;
    List<PhotoEntry> annotated = new ArrayList<>();
    Map<String, Path> filesById = new HashMap<>();
    for (PhotoEntry entry : entries) {
      List<String> caseNames =
          singlePhotoAndRow
              ? List.of(table.rows().getFirst().get(nameColumn))
              : Stream.of(entry.subject.id(), InputFiles.getFileName(entry.file))
                  .map(name -> caseNamesByFile.getOrDefault(normalizeKey(name), List.of()))
                  .filter(found -> !found.isEmpty())
                  .findFirst()
                  .orElse(List.of());
      PhotoEntry annotatedEntry =
          caseNames.isEmpty()
              ? entry
              : withTableRow(entry, requireUniqueName(caseNames, entry, tableFile), caseTable);
      Path conflictingFile = filesById.put(annotatedEntry.subject.id(), entry.file);
      if (conflictingFile != null) {
        throw new CuspidException(
            "%s: both %s and %s map to case %s; give each its own row and a unique name"
                .formatted(tableFile, conflictingFile, entry.file, annotatedEntry.subject.id()));
      }
      annotated.add(annotatedEntry);
    }
    if (annotated.stream().noneMatch(PhotoEntry::hasTableRow)) {
      throw new CuspidException(
          tableFile
              + ": no row matches any photograph, such as "
              + InputFiles.getFileName(entries.getFirst().file));
    }
    return new PhotoDataset(annotated);
  }

  private static PhotoEntry withTableRow(PhotoEntry entry, String name, CaseTable caseTable) {
    Case row = entry.subject.withId(name);
    return new PhotoEntry(caseTable.findCaseWithMetadata(row, name).orElse(row), entry.file, true);
  }

  private static String requireUniqueName(
      List<String> caseNames, PhotoEntry entry, Path tableFile) {
    if (caseNames.stream().distinct().count() > 1) {
      throw new CuspidException(
          tableFile + ": several rows match " + InputFiles.getFileName(entry.file) + "; keep one");
    }
    return caseNames.getFirst();
  }

  /** Strips any image extension, and joins directory names with underscores as in a case id. */
  private static String normalizeKey(String name) {
    return NamedColumnTable.normalizeKey(
        name.replaceFirst("(?i)\\.(jpe?g|png|tiff?)$", "").replaceAll("[/\\\\]", "_"));
  }

  private static List<Path> listPhotos(Path root) {
    try (Stream<Path> paths = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
      return paths
          .filter(file -> PhotoFile.isPhoto(file) && !Files.isDirectory(file))
          .filter(file -> !isExcluded(file, root))
          .sorted()
          .toList();
    } catch (IOException | UncheckedIOException e) {
      throw new CuspidException(root + " cannot be searched: " + e.getMessage(), e);
    }
  }

  private static boolean isExcluded(Path file, Path root) {
    return Stream.iterate(file, path -> !root.equals(path), Path::getParent)
        .anyMatch(path -> InputFiles.isHidden(path) || InputFiles.isOutputDirectory(path));
  }
}
