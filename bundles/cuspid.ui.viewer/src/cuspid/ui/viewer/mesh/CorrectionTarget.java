package cuspid.ui.viewer.mesh;

import cuspid.data.CuspidException;
import cuspid.data.ToothLabels;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.engine.plan.ExecutionPlan;
import cuspid.io.InputFiles;
import cuspid.io.ZipArchive;
import cuspid.io.labels.CorrectionFiles;
import cuspid.io.mesh.MeshFiles;
import cuspid.model.ExperimentEdits;
import cuspid.model.Value;
import cuspid.ui.Session;
import cuspid.ui.Viewer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Labels that can be corrected, and the file to which their corrections are saved.
 *
 * @param scanFile the scan's file; equal to {@code correctionFile} if corrections are saved in a
 *     directory
 * @param consumerNode the node that reads that directory, if the experiment has one
 */
record CorrectionTarget(
    Viewer.Shown shown,
    ToothLabels labels,
    Path scanFile,
    Path correctionFile,
    Optional<String> consumerNode) {
  private static final String CONSUMER_NODE_ID = "labels.corrected";
  private static final String DIRECTORY_SETTING = "folder";

  /**
   * Corrections are saved in the consumer node's directory; without a consumer, next to the scan;
   * and for a case that is not a single scan file, in a directory next to the results.
   */
  static CorrectionTarget of(Viewer.Shown shown, ToothLabels labels) {
    List<Path> meshes =
        shown.results().findSourceFiles(shown.part(), shown.caseId()).stream()
            .filter(file -> MeshFiles.isMesh(file) || ZipArchive.isArchive(file))
            .toList();
    Optional<String> consumer = findConsumerNode(shown.graph(), shown.part().step());
    if (consumer.isEmpty() && meshes.size() == 1 && MeshFiles.isMesh(meshes.getFirst())) {
      return new CorrectionTarget(
          shown,
          labels,
          meshes.getFirst(),
          CorrectionFiles.getPathForScan(meshes.getFirst()),
          consumer);
    }
    Path outputDirectory = shown.results().directory();
    Path directory =
        consumer.stream()
            .flatMap(name ->
                ExperimentEdits.getAssignments(
                    ExperimentEdits.requireStep(shown.experiment().getExperiment(), name))
                    .stream())
            .filter(assignment ->
                assignment.getName().equals(DIRECTORY_SETTING) && !assignment.getValue().isNull())
            .flatMap(assignment ->
                assignment.getValue() instanceof Value.ScalarValue text
                    ? Stream.of(text.text())
                    : Stream.empty())
            .map(text -> ExecutionPlan.resolvePath(shown.experiment(), text))
            .findFirst()
            .orElse(CorrectionFiles.getDirectoryForRun(outputDirectory));
    Path file = CorrectionFiles.getPathForCase(directory, shown.caseId(), labels.jaw());
    return new CorrectionTarget(shown, labels, file, file, consumer);
  }

  private static Optional<String> findConsumerNode(ExperimentGraph graph, String step) {
    return Stream.concat(Stream.of(step), getDownstreamSteps(graph, step))
        .filter(name ->
            graph
                .findNode(name)
                .filter(graphNode -> graphNode.use().equals(CONSUMER_NODE_ID))
                .isPresent())
        .findFirst();
  }

  private static Stream<String> getDownstreamSteps(ExperimentGraph graph, String step) {
    return graph.edges().stream()
        .filter(link -> link.source().step().equals(step))
        .map(link -> link.target().step());
  }

  String getName() {
    return isBesideScan() ? InputFiles.getFileName(scanFile) : InputFiles.getStem(correctionFile);
  }

  boolean isBesideScan() {
    return !scanFile.equals(correctionFile);
  }

  Path getRecoveryFile() {
    return CorrectionFiles.getAutosavePath(scanFile);
  }

  /** Also empty if the saved labels do not match this scan; resuming them reports the reason. */
  Optional<byte[]> readSavedLabels() {
    try {
      return Files.exists(correctionFile)
          ? Optional.of(readLabels(correctionFile))
          : Optional.empty();
    } catch (CuspidException _) {
      return Optional.empty();
    }
  }

  byte[] readLabels(Path source) {
    return CorrectionFiles.readLabels(source, labels.scan()).faces();
  }

  void writeLabels(byte[] faceLabels, Path destination) throws IOException {
    ToothLabels corrected =
        ToothLabels.of(labels.scan(), labels.jaw(), faceLabels)
            .withProvenance(labels.provenance().withCorrectionBy(null));
    CorrectionFiles.writeLabels(corrected, scanFile, destination);
  }

  /** Whether these labels are an algorithm's predictions that the experiment evaluates. */
  boolean isScored() {
    ExperimentGraph graph = shown.graph();
    return !isBesideScan()
        && !shown.results().isSource(shown.part())
        && getDownstreamSteps(graph, consumerNode.orElse(shown.part().step()))
            .anyMatch(name ->
                graph.findNode(name).filter(ExperimentGraph.GraphNode::isGatherNode).isPresent());
  }

  /** Runs the experiment, with a node that adds the corrections to its candidates. */
  void evaluateCorrections(Session session) {
    String step = shown.part().step();
    Optional<String> existingConsumer = findConsumerNode(session.graph(), step);
    if (existingConsumer.isPresent()) {
      session.select(List.of(existingConsumer.get()));
    } else {
      NodeType type =
          session
              .catalogue()
              .findNode(CONSUMER_NODE_ID)
              .orElseThrow(() ->
                  new CuspidException("no installed plug-in has the node " + CONSUMER_NODE_ID));
      session.editAndSelect(editing -> {
        String name = editing.addDownstreamNode(step, type, "corrected");
        editing.setSetting(
            name,
            DIRECTORY_SETTING,
            Value.of(session.document().formatPath(correctionFile.resolveSibling(""))));
        return name;
      });
    }
    session.runs().startRun(List.of());
  }
}
