package cuspid.engine.run;

import cuspid.engine.store.PathRedactor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The absolute paths that a run reads.
 *
 * @param caseIdsByFile the files of the cases that its sources have listed so far
 * @param readPaths these files, and the settings' paths but the directories that sources search
 */
record RunInputs(List<Path> settingPaths, Map<Path, String> caseIdsByFile, Set<Path> readPaths) {
  static RunInputs of(RunState run) {
    var inputs = new RunInputs(new ArrayList<>(), new LinkedHashMap<>(), new HashSet<>());
    for (TaskState state : run.getTaskStates()) {
      Set<Path> casePaths = state.collectCasePaths();
      state.getTask().settings().values().stream()
          .flatMap(CacheKeys::streamElements)
          .filter(Path.class::isInstance)
          .map(path -> ((Path) path).toAbsolutePath().normalize())
          .forEach(path -> {
            inputs.settingPaths.add(path);
            if (!casePaths.contains(path)) {
              inputs.readPaths.add(path);
            }
          });
      for (String caseId : state.isSource() ? state.getCases().keySet() : Set.<String>of()) {
        for (Path file : state.getSourceItem(caseId).files()) {
          inputs.caseIdsByFile.putIfAbsent(file.toAbsolutePath().normalize(), caseId);
        }
      }
    }
    inputs.readPaths.addAll(inputs.caseIdsByFile.keySet());
    return inputs;
  }

  PathRedactor createRedactor(Path outputRoot) {
    return PathRedactor.of(outputRoot.toAbsolutePath().normalize(), settingPaths, caseIdsByFile);
  }
}
