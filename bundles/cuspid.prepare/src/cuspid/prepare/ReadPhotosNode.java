package cuspid.prepare;

import cuspid.api.CaseContext;
import cuspid.api.Context;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.api.SourceNode;
import cuspid.data.AestheticGrade;
import cuspid.data.Case;
import cuspid.data.CuspidException;
import cuspid.data.Overjet;
import cuspid.data.Photo;
import cuspid.dataset.PhotoDataset;
import cuspid.dataset.PhotoLabels;
import cuspid.dataset.ScanPairMatcher;
import cuspid.io.NamedColumnTable;
import cuspid.io.photo.PhotoFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reads photographs, with the grades and overjets in their label table. */
public final class ReadPhotosNode implements SourceNode<ReadPhotosNode.Settings> {
  static final Output<Photo> PHOTO = Output.of("photo", Photo.class);
  static final Output<AestheticGrade> GRADE = Output.of("grade", AestheticGrade.class);
  static final Output<Overjet> OVERJET = Output.of("overjet", Overjet.class);

  record Settings(
      @Setting(help = "Photographs (JPEG, PNG or TIFF), or directories of them") List<Path> files,
      @Setting(
              help =
                  "A CSV or XLSX table with the column case or photo, and optionally patient, ac, overjet_mm and others")
          Optional<Path> table,
      @Setting(help = "The sheet to read, if several of the workbook's hold such a table")
          Optional<String> sheet,
      @Setting(help = "The upper scan of the bite whose case id a single photograph takes")
          Optional<Path> upper,
      @Setting(help = "The lower scan of that bite") Optional<Path> lower) {
    Optional<String> findBiteCaseId() {
      return upper.flatMap(upperFile ->
          lower.map(lowerFile -> ScanPairMatcher.createPair(upperFile, lowerFile).subject().id()));
    }
  }

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "read.photos", Settings.class, "Reads photographs, with their grades and overjets")
        .out(PHOTO, GRADE, OVERJET);
  }

  @Override
  public List<Problem> check(Settings settings) {
    if (settings.files().isEmpty()) {
      return List.of(
          new Problem(
              "files",
              "no photographs are specified",
              "Set `files` to photographs or directories."));
    }
    return Problem.fromValidation(() -> discoverPhotos(settings), "", "See docs/formats.md.");
  }

  @Override
  public List<Item> list(Settings settings, Context context) {
    List<PhotoDataset.PhotoEntry> entries = discoverPhotos(settings).entries();
    long unmatchedCount = entries.stream().filter(entry -> !entry.hasTableRow()).count();
    if (settings.table().isPresent() && unmatchedCount > 0) {
      context.note(unmatchedCount + " of the photographs have no row in " + settings.table().get());
    }
    return entries.stream().map(entry -> createItem(entry, settings)).toList();
  }

  private static Item createItem(PhotoDataset.PhotoEntry entry, Settings settings) {
    Case discoveredCase = entry.subject();
    String id = settings.findBiteCaseId().orElse(discoveredCase.id());
    return new Item(
        discoveredCase.withId(id),
        List.of(entry.file()),
        context -> readPhoto(entry, settings, context));
  }

  private static PhotoDataset discoverPhotos(Settings settings) {
    PhotoDataset dataset = PhotoDataset.discover(settings.files());
    if (settings.findBiteCaseId().isPresent() && dataset.entries().size() > 1) {
      throw new CuspidException(
          "expected one photograph for the bite, found " + dataset.entries().size());
    }
    return settings
        .table()
        .map(table -> dataset.withCaseTable(table, settings.sheet()))
        .orElse(dataset);
  }

  private static void readPhoto(
      PhotoDataset.PhotoEntry entry, Settings settings, CaseContext context) {
    NamedColumnTable.NamedRow row =
        NamedColumnTable.createRow(settings.table().orElse(entry.file()), entry.subject().groups());
    PhotoLabels.parseGrade(row, PhotoLabels.getGradeColumnNames())
        .ifPresentOrElse(
            grade -> context.put(GRADE, grade),
            () -> context.withhold(GRADE, "no table provides its grade in the column 'ac'"));
    PhotoLabels.parseOverjet(row).ifPresent(overjet -> context.put(OVERJET, overjet));
    context.put(
        PHOTO,
        PhotoFile.readPhoto(entry.file()).photo().withView(PhotoLabels.findView(row).orElse(null)));
  }
}
