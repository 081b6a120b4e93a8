package cuspid.ui.app;

import cuspid.engine.edit.ExperimentDocument;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.core.runtime.ILog;
import org.eclipse.core.runtime.preferences.IEclipsePreferences;
import org.eclipse.core.runtime.preferences.InstanceScope;
import org.eclipse.swt.widgets.Display;
import org.osgi.service.prefs.BackingStoreException;

/** The workbench's persistent state: recent files, the theme and unsaved changes. */
public final class WorkbenchPreferences {
  private static final int MAX_RECENT_PATHS = 10;

  private final IEclipsePreferences store = InstanceScope.INSTANCE.getNode("cuspid.ui");

  /** An experiment's unsaved content when the workbench terminated abnormally. */
  record UnsavedExperiment(String name, Optional<Path> file, String yaml) {}

  /**
   * The location of an interrupted viewer edit: the opened paths and the selected node and case.
   */
  record InterruptedEdit(String name, List<Path> openedPaths, String node, String caseId) {}

  /** Returns the recent experiments and output directories that still exist, most recent first. */
  public List<Path> getRecentPaths() {
    return store.get("recent", "").lines().map(Path::of).filter(Files::exists).toList();
  }

  void addRecentPath(Path path) {
    putAndFlush(
        "recent",
        joinPaths(
            Stream.concat(Stream.of(path), getRecentPaths().stream())
                .distinct()
                .limit(MAX_RECENT_PATHS)));
  }

  boolean isDarkTheme() {
    return store.getBoolean("dark", Display.isSystemDarkTheme());
  }

  void setDarkTheme(boolean dark) {
    putAndFlush("dark", Boolean.toString(dark));
  }

  /** Returns the last viewer edit, if a crash left its recovery file. */
  Optional<InterruptedEdit> findInterruptedEdit() {
    String recoveryFile = store.get("draft.copy", "");
    return recoveryFile.isEmpty() || Files.notExists(Path.of(recoveryFile))
        ? Optional.empty()
        : Optional.of(
            new InterruptedEdit(
                store.get("draft.name", ""),
                store.get("draft.opened", "").lines().map(Path::of).toList(),
                store.get("draft.node", ""),
                store.get("draft.case", "")));
  }

  void saveInterruptedEdit(InterruptedEdit edit, Path recoveryFile) {
    store.put("draft.name", edit.name());
    store.put("draft.opened", joinPaths(edit.openedPaths().stream()));
    store.put("draft.node", edit.node());
    store.put("draft.case", edit.caseId());
    putAndFlush("draft.copy", recoveryFile.toString());
  }

  void clearInterruptedEdit() {
    putAndFlush("draft.copy", "");
  }

  Optional<UnsavedExperiment> findUnsavedExperiment() {
    String file = store.get("unsaved.file", "");
    return Optional.of(store.get("unsaved.yaml", ""))
        .filter(yaml -> !yaml.isEmpty())
        .map(yaml ->
            new UnsavedExperiment(
                store.get("unsaved.name", ""),
                file.isEmpty() ? Optional.empty() : Optional.of(Path.of(file)),
                yaml));
  }

  void saveUnsavedExperiment(ExperimentDocument document) {
    store.put("unsaved.name", document.getName());
    store.put("unsaved.file", document.getFile().map(Path::toString).orElse(""));
    putAndFlush("unsaved.yaml", document.isDirty() ? document.getYaml() : "");
  }

  void clearUnsavedExperiment() {
    putAndFlush("unsaved.yaml", "");
  }

  private static String joinPaths(Stream<Path> paths) {
    return paths.map(Path::toString).collect(Collectors.joining("\n"));
  }

  private void putAndFlush(String key, String value) {
    store.put(key, value);
    try {
      store.flush();
    } catch (BackingStoreException e) {
      ILog.of(WorkbenchPreferences.class).warn("The workbench's preferences cannot be written", e);
    }
  }
}
