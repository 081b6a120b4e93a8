package cuspid.api;

import java.nio.file.Path;

/** Locates the directory of the user's plug-ins, models and tools. */
public final class Home {
  private Home() {}

  /** Returns {@code CUSPID_HOME}, or {@code ~/.cuspid}. It may not exist yet. */
  public static Path getDirectory() {
    String configuredPath = System.getProperty("cuspid.home", System.getenv("CUSPID_HOME"));
    return configuredPath == null || configuredPath.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".cuspid")
        : Path.of(configuredPath).toAbsolutePath();
  }
}
