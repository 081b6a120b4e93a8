package cuspid.engine.edit;

import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.NodeInstance;
import cuspid.engine.catalogue.NodeInstance.Endpoint;
import cuspid.engine.catalogue.SubgraphBody;
import cuspid.model.Assignment;
import cuspid.model.Experiment;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFile;
import cuspid.model.Step;
import cuspid.model.Value;
import cuspid.model.Wire;
import java.util.List;
import java.util.Optional;

/**
 * Replaces a subgraph's step with its members, and preserves its settings and wires.
 *
 * @param body a private copy, which is modified
 */
record SubgraphInliner(Experiment experiment, NodeInstance instance, SubgraphBody body) {
  /** Returns the members' new names. The result member takes the subgraph's name. */
  List<String> inlineMembers(ExtensionCatalogue catalogue) {
    Step step = instance.step();
    var rebaser =
        new PathRebaser(
            catalogue, body.file().getDirectory(), ExperimentFile.of(step).getDirectory());
    for (NodeInstance member : body.members()) {
      rebaser.rebaseStep(member.step(), Optional.of(member.type()));
      copyAssignments(member);
    }
    renameMembers();
    for (Step consumer : experiment.getSteps()) {
      for (Wire wire : ExperimentEdits.getWires(consumer)) {
        List<String> sources = wire.getSources().stream().map(this::redirectSource).toList();
        wire.getSources().clear();
        wire.getSources().addAll(sources);
      }
    }
    ExperimentEdits.getWires(step).forEach(this::copyWire);
    List<Step> members = body.members().stream().map(NodeInstance::step).toList();
    members.getFirst().getComments().addAll(0, step.getComments());
    if (!step.getRemark().isEmpty()) {
      body.resultMember().step().setRemark(step.getRemark());
    }
    experiment.getSteps().addAll(experiment.getSteps().indexOf(step), members);
    experiment.getSteps().remove(step);
    return members.stream().map(Step::getName).toList();
  }

  private void copyAssignments(NodeInstance member) {
    String prefix = member.getName() + ".";
    for (Assignment assignment : ExperimentEdits.getAssignments(instance.step())) {
      Value value = assignment.getValue();
      if (assignment.getName().startsWith(prefix) && !value.isNull()) {
        String setting = assignment.getName().substring(prefix.length());
        if (setting.equals("use")) {
          member.step().setUse(value.toPlainText());
        } else {
          ExperimentEdits.setSetting(member.step(), setting, value)
              .getComments()
              .addAll(assignment.getComments());
        }
      }
    }
  }

  private void renameMembers() {
    Experiment graph = body.file().getExperiment();
    for (NodeInstance member : body.members()) {
      if (ExperimentEdits.findStep(experiment, member.getName()).isPresent()) {
        ExperimentEdits.renameStep(
            graph,
            member.step(),
            ExperimentEdits.findUnusedName(member.getName(), experiment, graph));
      }
    }
    ExperimentEdits.renameStep(graph, body.resultMember().step(), instance.getName());
  }

  private String redirectSource(String text) {
    return ExperimentEdits.resolveSource(experiment, text)
        .filter(source -> source.step().equals(instance.step()))
        .flatMap(source -> instance.findOutput(source.output()))
        .map(output -> body.outputs().get(output.name()))
        .map(SubgraphInliner::formatSource)
        .orElse(text);
  }

  private static String formatSource(Endpoint source) {
    NodeInstance member = source.instance();
    boolean isFirst = member.findOutput("").orElseThrow().name().equals(source.name());
    return member.getName() + (isFirst ? "" : "." + source.name());
  }

  private void copyWire(Wire wire) {
    for (Endpoint target : body.inputs().getOrDefault(wire.getName(), List.of())) {
      Step member = target.instance().step();
      ExperimentEdits.findAssignment(member, target.name()).ifPresent(member.getEntries()::remove);
      ExperimentEdits.getOrAddWire(member, target.name()).getSources().addAll(wire.getSources());
    }
  }
}
