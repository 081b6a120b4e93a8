package cuspid.nnunet.importer;

import cuspid.data.CuspidException;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import cuspid.nn.Safetensors;
import cuspid.nnunet.plan.InferencePlan;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * The directory that nnU-Net's training writes, named TRAINER__PLANS__CONFIGURATION, on disk or in
 * a zip file system.
 */
record ResultsDirectory(Path path) {
  private static final String FOLD_PREFIX = "fold_";
  private static final int MAX_SEARCH_DEPTH = 5;
  private static final int MAX_JSON_BYTES = 1 << 21;
  private static final long MAX_CHECKPOINT_BYTES = 4L << 30;

  static List<ResultsDirectory> findAll(Path root) throws IOException {
    try (Stream<Path> files =
        Files.find(
            root,
            MAX_SEARCH_DEPTH,
            (file, _) -> InputFiles.getFileName(file).equals(InferencePlan.PLANS_FILE),
            FileVisitOption.FOLLOW_LINKS)) {
      return files.sorted().map(file -> new ResultsDirectory(file.resolveSibling(""))).toList();
    }
  }

  /** Returns the part of the directory's name at {@code index}, or "" if it was renamed. */
  String getNamePart(int index) {
    String[] parts = InputFiles.getFileName(path.toAbsolutePath().normalize()).split("__");
    return parts.length == 3 ? parts[index] : "";
  }

  String readJson(String fileName) throws IOException {
    Path file = path.resolve(fileName);
    if (!Files.isRegularFile(file)) {
      throw new CuspidException(fileName + " is missing beside " + InferencePlan.PLANS_FILE);
    }
    return new String(readBytes(file, MAX_JSON_BYTES), StandardCharsets.UTF_8);
  }

  /** As in nnU-Net, {@code all} is not ensembled with the cross-validation folds. */
  List<String> listFolds() {
    List<String> folds =
        InputFiles.listVisibleEntries(path).stream()
            .filter(fold -> InputFiles.getFileName(fold).matches(FOLD_PREFIX + "(\\d+|all)"))
            .filter(fold -> Files.isDirectory(fold) && !listCheckpoints(fold).isEmpty())
            .map(fold -> InputFiles.getFileName(fold).substring(FOLD_PREFIX.length()))
            .toList();
    if (folds.isEmpty()) {
      throw new CuspidException("no fold_N directory has a .pth or .safetensors checkpoint");
    }
    return folds.size() == 1 ? folds : folds.stream().filter(fold -> !fold.equals("all")).toList();
  }

  private static List<Path> listCheckpoints(Path fold) {
    return InputFiles.listVisibleEntries(fold).stream()
        .filter(file -> InputFiles.getExtension(file).matches("pth|safetensors"))
        .toList();
  }

  /**
   * Finds a fold's checkpoint.
   *
   * @param fileName empty for checkpoint_final, or else the only checkpoint
   */
  Path findCheckpoint(String fold, String fileName) {
    List<Path> files = listCheckpoints(path.resolve(FOLD_PREFIX + fold));
    return files.stream()
        .filter(file ->
            fileName.isEmpty()
                ? files.size() == 1 || InputFiles.getStem(file).equals("checkpoint_final")
                : InputFiles.getFileName(file).equals(fileName))
        .findFirst()
        .orElseThrow(() ->
            new CuspidException(
                "%s%s has the checkpoints %s: choose one with --set checkpoint=FILE"
                    .formatted(
                        FOLD_PREFIX, fold, files.stream().map(InputFiles::getFileName).toList())));
  }

  static Checkpoint readCheckpoint(Path file) throws IOException {
    if (InputFiles.getExtension(file).equals("safetensors")) {
      Safetensors content = Safetensors.read(readBytes(file, InputLimit.WEIGHT_BYTES.getMaximum()));
      String axes = content.metadata().get(Checkpoint.MIRROR_AXES_KEY);
      return new Checkpoint(
          content.tensors(),
          content.metadata().get("configuration"),
          axes == null ? null : axes.replaceAll("\\D+", " ").strip());
    }
    if (file.getFileSystem().equals(FileSystems.getDefault())) {
      return TorchCheckpointReader.readCheckpoint(file);
    }
    // A checkpoint is itself a zip, which needs random access.
    requireSize(file, MAX_CHECKPOINT_BYTES);
    Path copy = Files.createTempFile("cuspid-checkpoint", ".pth");
    try {
      try (var in = Channels.newChannel(Files.newInputStream(file));
          var out = FileChannel.open(copy, StandardOpenOption.WRITE)) {
        out.transferFrom(in, 0, Files.size(file));
      }
      return TorchCheckpointReader.readCheckpoint(copy);
    } finally {
      Files.delete(copy);
    }
  }

  private static byte[] readBytes(Path file, int maxBytes) throws IOException {
    requireSize(file, maxBytes);
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes((int) Files.size(file));
    }
  }

  private static void requireSize(Path file, long maxBytes) throws IOException {
    if (Files.size(file) > maxBytes) {
      throw new CuspidException(
          "%s has %s bytes, above the limit of %s"
              .formatted(InputFiles.getFileName(file), Files.size(file), maxBytes));
    }
  }
}
