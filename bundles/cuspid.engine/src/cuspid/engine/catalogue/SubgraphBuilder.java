package cuspid.engine.catalogue;

import cuspid.api.Input;
import cuspid.api.Input.Arity;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.engine.catalogue.NodeInstance.Endpoint;
import cuspid.model.Assignment;
import cuspid.model.ExperimentEdits;
import cuspid.model.ExperimentFile;
import cuspid.model.InvalidExperimentException;
import cuspid.model.Step;
import cuspid.model.ValidationError;
import cuspid.model.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Derives the ports and settings of a subgraph from its declarations and its members. */
final class SubgraphBuilder {
  static final String INPUTS_KEY = "inputs";
  static final String OUTPUTS_KEY = "outputs";

  private final ExperimentFile file;
  private final Optional<String> relativePath;
  private final List<NodeInstance> members;
  private final List<ValidationError> errors = new ArrayList<>();
  private final List<Input<?>> inputPorts = new ArrayList<>();
  private final List<Output<?>> outputPorts = new ArrayList<>();
  private final List<SettingSpec> settingSpecs = new ArrayList<>();
  private final Map<String, List<Endpoint>> inputs = new LinkedHashMap<>();
  private final Map<String, Endpoint> outputs = new LinkedHashMap<>();
  private final Map<String, Endpoint> settings = new LinkedHashMap<>();

  /** MEMBER.PORT for each port that a declared input feeds. */
  private final Set<String> exportedInputs = new HashSet<>();

  private int declarationLine;

  SubgraphBuilder(ExperimentFile file, Optional<String> relativePath, List<NodeInstance> members) {
    this.file = file;
    this.relativePath = relativePath;
    this.members = members;
  }

  /** Throws {@link InvalidExperimentException} with all errors of the port declarations. */
  NodeInstance buildInstance(Step step, String id, BundleOrigin origin) {
    if (members.isEmpty()) {
      addError("the subgraph has no nodes", "Indent some under nodes.");
    }
    readDeclarations(INPUTS_KEY, this::addInput);
    readDeclarations(OUTPUTS_KEY, this::addOutput);
    if (!errors.isEmpty()) {
      throw new InvalidExperimentException(file.getName(), errors);
    }
    var spec =
        NodeSpec.of(id, NoSettings.class, getSummary())
            .citing(joinCitations())
            .in(inputPorts.toArray(Input<?>[]::new))
            .out(outputPorts.toArray(Output<?>[]::new));
    members.forEach(this::exposeSettings);
    NodeInstance resultMember =
        outputs.values().stream().findFirst().map(Endpoint::instance).orElse(members.getLast());
    return new NodeInstance(
        step,
        new NodeType(resultMember.type().node(), spec, origin, settingSpecs, inputPorts),
        new SubgraphBody(file, relativePath, members, resultMember, inputs, outputs, settings));
  }

  private void readDeclarations(String key, BiConsumer<String, Value> addPort) {
    Assignment field = ExperimentEdits.findField(file.getExperiment(), key).orElse(null);
    if (field == null || field.getValue().isNull()) {
      return;
    }
    declarationLine = field.getLine();
    if (!(field.getValue() instanceof Value.MappingValue(var ports))) {
      addError("'" + key + "' must be a mapping", "Write " + key + ": {PORT: NODE.PORT}.");
      return;
    }
    ports.forEach((name, value) -> {
      if (name.isBlank() || name.contains(".")) {
        addError("'" + name + "' is not a valid port name", "Use a name without dots.");
      } else {
        addPort.accept(name, value);
      }
    });
  }

  private void addInput(String name, Value value) {
    List<Value> references =
        value instanceof Value.SequenceValue(var items) ? items : List.of(value);
    List<Endpoint> targets = new ArrayList<>();
    List<Input<?>> targetPorts = new ArrayList<>();
    for (Value reference : references) {
      Endpoint target =
          findEndpoint("input " + name, reference, SubgraphBuilder::getInputNames).orElse(null);
      if (target != null) {
        NodeInstance member = target.instance();
        targets.add(target);
        targetPorts.add(member.type().inputs().get(getInputNames(member).indexOf(target.name())));
        exportedInputs.add(member.getName() + "." + target.name());
      }
    }
    Optional<Input<?>> narrowest =
        targetPorts.stream()
            .filter(
                port -> targetPorts.stream().allMatch(p -> p.type().isAssignableFrom(port.type())))
            .findFirst();
    if (narrowest.isPresent()) {
      inputs.put(name, targets);
      inputPorts.add(new Input<>(name, narrowest.get().type(), combineArities(targetPorts)));
    } else if (references.isEmpty()) {
      addError("input " + name + " feeds no port", "Write " + name + ": NODE.PORT.");
    } else if (!targets.isEmpty()) {
      addError(
          "input " + name + " feeds ports of incompatible types: " + value.toYaml(),
          "Declare one input for each type.");
    }
  }

  /** The most restrictive arity: required if any port is, and a list only if all ports are. */
  private static Arity combineArities(List<Input<?>> ports) {
    Set<Arity> arities = ports.stream().map(Input::arity).collect(Collectors.toSet());
    boolean required = arities.contains(Arity.ONE) || arities.contains(Arity.MANY);
    if (arities.contains(Arity.ONE) || arities.contains(Arity.OPTIONAL)) {
      return required ? Arity.ONE : Arity.OPTIONAL;
    }
    return required ? Arity.MANY : Arity.ANY;
  }

  private void addOutput(String name, Value reference) {
    findEndpoint("output " + name, reference, SubgraphBuilder::getOutputNames)
        .ifPresent(source -> {
          outputs.put(name, source);
          Class<?> type = source.instance().findOutput(source.name()).orElseThrow().type();
          outputPorts.add(Output.of(name, type));
        });
  }

  /** Resolves MEMBER.PORT, or MEMBER for its first port. */
  private Optional<Endpoint> findEndpoint(
      String declaration, Value reference, Function<NodeInstance, List<String>> getPortNames) {
    String text =
        reference instanceof Value.ScalarValue scalar ? scalar.text() : reference.toYaml();
    List<String> candidates = new ArrayList<>();
    for (NodeInstance member : members) {
      for (String port : getPortNames.apply(member)) {
        candidates.add(member.getName() + "." + port);
        if (text.equals(member.getName()) || text.equals(candidates.getLast())) {
          return Optional.of(new Endpoint(member, port));
        }
      }
    }
    addError(
        declaration + ": there is no port " + text,
        NameSuggestions.suggestOrList(text, candidates));
    return Optional.empty();
  }

  /** Exposes the settings and model ports of a member that no wire of the subgraph feeds. */
  private void exposeSettings(NodeInstance member) {
    for (SettingSpec setting : member.type().settings()) {
      if (ExperimentEdits.getWires(member.step()).stream()
          .anyMatch(w -> w.getName().equals(setting.name()))) {
        continue;
      }
      String name = member.getName() + "." + setting.name();
      Optional<String> defaultText =
          ExperimentEdits.findAssignment(member.step(), setting.name())
              .map(Assignment::getValue)
              .filter(value -> !value.isNull())
              .map(Value::toPlainText)
              .or(setting::defaultText);
      settings.put(name, new Endpoint(member, setting.name()));
      settingSpecs.add(
          new SettingSpec(
              name, setting.type(), setting.cardinality(), setting.annotation(), defaultText));
      if (getInputNames(member).contains(setting.name()) && !exportedInputs.contains(name)) {
        inputs.put(name, List.of(new Endpoint(member, setting.name())));
        inputPorts.add(Input.optional(name, setting.type()));
      }
    }
  }

  private String getSummary() {
    return ExperimentEdits.findField(file.getExperiment(), "title")
        .map(field -> field.getValue().toPlainText())
        .orElse("The subgraph " + file.getName());
  }

  private String joinCitations() {
    return members.stream()
        .flatMap(member -> List.of(member.type().spec().citation().split("; ", -1)).stream())
        .filter(citation -> !citation.isEmpty())
        .distinct()
        .collect(Collectors.joining("; "));
  }

  private static List<String> getInputNames(NodeInstance member) {
    return member.type().inputs().stream().<String>map(Input::name).toList();
  }

  private static List<String> getOutputNames(NodeInstance member) {
    return member.type().spec().outputs().stream().<String>map(Output::name).toList();
  }

  private void addError(String summary, String remedy) {
    errors.add(new ValidationError(declarationLine, "", summary, remedy));
  }
}
