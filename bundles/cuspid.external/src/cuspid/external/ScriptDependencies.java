package cuspid.external;

import cuspid.io.InputFiles;
import cuspid.io.mesh.MeshFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Finds the files that a script may load without naming them on its command line. Modules and
 * weights can have any name, so every file below the script's directory counts unless it is known
 * to be something else: a needless rerun is better than a stale result.
 */
final class ScriptDependencies {
  private static final Pattern SCRIPT_NAME =
      Pattern.compile("(?i).*\\.(py|sh|ps1|r|m|jl|[cm]?js|rb|pl|lua|java)");

  /** Hidden files, bytecode, logs, documents, pictures and volumes. */
  private static final Pattern IGNORED_NAME =
      Pattern.compile(
          "(?i)\\..*|.*\\.(pyc|log|out|err|md|html|pdf|png|jpe?g|dcm|nii|nii\\.gz|nrrd|mha)");

  /** Entries that identify a run's output directory or a Python environment. */
  private static final Set<String> IGNORED_DIRECTORY_MARKERS =
      Set.of(".cuspid-run", "pyvenv.cfg", "conda-meta");

  /** The directories of installed programs, whose other files are unrelated to a script. */
  private static final Set<String> PROGRAM_DIRECTORIES = Set.of("bin", "sbin", "Scripts");

  private static final Pattern EXPERIMENT_YAML = Pattern.compile("(?ms)^nodes:.*\\buse:");
  private static final int YAML_PREFIX_BYTES = 1 << 16;

  private ScriptDependencies() {}

  /** Whether {@code file} has a script's extension, or a shebang and is no installed program. */
  static boolean isScript(Path file) throws IOException {
    return SCRIPT_NAME.matcher(InputFiles.getFileName(file)).matches()
        || !PROGRAM_DIRECTORIES.contains(InputFiles.getFileName(file.resolveSibling("")))
            && Files.isReadable(file)
            && readPrefix(file, 2).equals("#!");
  }

  /** Lists the possible dependencies below {@code root}, following symbolic links. */
  static SortedSet<Path> findFiles(Path root) throws IOException {
    SortedSet<Path> files = new TreeSet<>();
    Files.walkFileTree(
        root,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
            return !directory.equals(root) && isIgnoredDirectory(directory)
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            if (attributes.isRegularFile() && Files.isReadable(file) && !isIgnoredFile(file)) {
              files.add(file);
            }
            return FileVisitResult.CONTINUE;
          }

          /** The script cannot load what is unreadable, and a link cycle holds no further files. */
          @Override
          public FileVisitResult visitFileFailed(Path file, IOException error) {
            return FileVisitResult.CONTINUE;
          }
        });
    return files;
  }

  private static boolean isIgnoredDirectory(Path directory) {
    String name = InputFiles.getFileName(directory);
    return name.startsWith(".")
        || name.equals("__pycache__")
        || IGNORED_DIRECTORY_MARKERS.stream().map(directory::resolve).anyMatch(Files::exists);
  }

  /** Scans, their label files and experiments are a run's inputs, which have their own hashes. */
  private static boolean isIgnoredFile(Path file) throws IOException {
    return switch (InputFiles.getExtension(file)) {
      case "json" ->
          MeshFiles.getSupportedExtensions().stream()
              .map(extension -> file.resolveSibling(InputFiles.getStem(file) + "." + extension))
              .anyMatch(Files::exists);
      case "yaml", "yml" -> EXPERIMENT_YAML.matcher(readPrefix(file, YAML_PREFIX_BYTES)).find();
      default ->
          IGNORED_NAME.matcher(InputFiles.getFileName(file)).matches() || MeshFiles.isMesh(file);
    };
  }

  private static String readPrefix(Path file, int byteCount) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(byteCount), StandardCharsets.ISO_8859_1);
    }
  }
}
