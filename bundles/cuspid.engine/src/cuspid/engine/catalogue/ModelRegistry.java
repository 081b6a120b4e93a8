package cuspid.engine.catalogue;

import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.io.ModelFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The installed models: those in bundles, and those in the user's model directory. */
public final class ModelRegistry {
  private static final Pattern NAME_PATTERN = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}._-]*");

  private final Map<String, ModelFiles.ModelFileSource> bundledModels;
  private final Map<String, Model> loadedModels = new ConcurrentHashMap<>();
  private final Path userDirectory;
  private final Map<String, String> upgradeSteps;

  /** Takes the bundled models by name, and the user's model directory, which need not exist. */
  public ModelRegistry(Map<String, ModelFiles.ModelFileSource> bundledModels, Path userDirectory) {
    this(bundledModels, Map.of(), userDirectory);
  }

  /** Also takes the upgrade step of each retired model, by name. */
  public ModelRegistry(
      Map<String, ModelFiles.ModelFileSource> bundledModels,
      Map<String, String> upgradeSteps,
      Path userDirectory) {
    this.upgradeSteps = Map.copyOf(upgradeSteps);
    this.bundledModels = Map.copyOf(bundledModels);
    this.userDirectory = userDirectory;
  }

  public List<String> listNames() {
    var names = new TreeSet<>(bundledModels.keySet());
    if (Files.isDirectory(userDirectory)) {
      try (var directories = Files.list(userDirectory)) {
        directories
            .map(path -> path.getFileName().toString())
            .filter(this::isUserModel)
            .forEach(names::add);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return List.copyOf(names);
  }

  public boolean isBundled(String name) {
    return bundledModels.containsKey(name);
  }

  /** Finds what to use in place of a model that a bundle has retired. */
  public Optional<String> findUpgradeStep(String name) {
    return Optional.ofNullable(upgradeSteps.get(name));
  }

  /** Finds the installed model of this name, or else the model in this directory. */
  public Optional<Model> findModel(String nameOrDirectory, Path baseDirectory) {
    ModelFiles.ModelFileSource files = bundledModels.get(nameOrDirectory);
    if (files != null) {
      return Optional.of(
          loadedModels.computeIfAbsent(nameOrDirectory, name -> readModel(name, files)));
    }
    Path directory =
        (isUserModel(nameOrDirectory) ? userDirectory : baseDirectory).resolve(nameOrDirectory);
    return Files.isDirectory(directory)
        ? Optional.of(readModel(getModelName(directory), ModelFiles.fromDirectory(directory)))
        : Optional.empty();
  }

  /** Returns a model's name, which is that of its directory. */
  public static String getModelName(Path directory) {
    return String.valueOf(directory.toAbsolutePath().normalize().getFileName());
  }

  /** Throws unless {@code name} is a valid model name that no model has. */
  public void requireUnusedName(String name) {
    if (!NAME_PATTERN.matcher(name).matches()) {
      throw new CuspidException(
          name + " is not a valid model name: use letters, digits, dots, hyphens and underscores");
    }
    if (isBundled(name) || Files.exists(userDirectory.resolve(name))) {
      throw new CuspidException("a model is already called " + name + ": choose another --name");
    }
  }

  /** Atomically copies a model directory into the user's. It never overwrites a model. */
  public void addModel(Path directory, String name) throws IOException {
    requireUnusedName(name);
    Model model = ModelFiles.readModel(directory.toString(), ModelFiles.fromDirectory(directory));
    installModel(
        name,
        new String(
            Files.readAllBytes(directory.resolve(ModelFiles.CARD_FILE_NAME)),
            StandardCharsets.UTF_8),
        model);
  }

  /** Stores a model in the user's model directory. Its name must be unused. */
  public void addModel(Model model) throws IOException {
    installModel(model.name(), ModelFiles.toCardJson(model.card()), model);
  }

  private void installModel(String name, String cardJson, Model model) throws IOException {
    Path temporaryDirectory =
        Files.createTempDirectory(Files.createDirectories(userDirectory), ".adding");
    Files.writeString(temporaryDirectory.resolve(ModelFiles.CARD_FILE_NAME), cardJson);
    Files.write(
        temporaryDirectory.resolve(ModelFiles.getWeightsFileName(model.card())), model.weights());
    Files.move(temporaryDirectory, userDirectory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  private boolean isUserModel(String name) {
    return NAME_PATTERN.matcher(name).matches() && Files.isDirectory(userDirectory.resolve(name));
  }

  private static Model readModel(String name, ModelFiles.ModelFileSource files) {
    try {
      return ModelFiles.readModel(name, files);
    } catch (IOException e) {
      throw new CuspidException(
          "model " + name + " cannot be read: " + ErrorMessages.formatError(e), e);
    }
  }
}
