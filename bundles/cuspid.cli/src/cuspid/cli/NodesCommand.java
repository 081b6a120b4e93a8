package cuspid.cli;

import cuspid.api.Input;
import cuspid.data.CuspidException;
import cuspid.engine.catalogue.Causes;
import cuspid.engine.catalogue.NodeResolver;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.catalogue.SettingSpec;
import cuspid.engine.catalogue.SubgraphFiles;
import cuspid.engine.plan.Hints;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code cuspid nodes}. */
final class NodesCommand implements Callable<Integer> {
  private final Shell shell;

  @Parameters(paramLabel = "ID", description = "Nodes whose ports and settings to show")
  private List<String> ids = new ArrayList<>();

  @Option(names = "--json", description = "Print JSON")
  private boolean json;

  @Option(names = "--markdown", description = "Print the node reference")
  private boolean markdown;

  NodesCommand(Shell shell) {
    this.shell = shell;
  }

  @Override
  public Integer call() {
    List<String> known = shell.catalogue().nodeIds();
    List<NodeType> types = new ArrayList<>();
    for (String id : ids.isEmpty() ? known : ids) {
      if (SubgraphFiles.isFilePath(id)) {
        types.add(NodeResolver.inDirectory(Path.of(""), shell.catalogue()).resolveType(id));
        continue;
      }
      if (!known.contains(id)) {
        throw new CuspidException("there is no node " + id + ". " + Hints.among(id, known));
      }
      try {
        shell.catalogue().node(id).ifPresent(types::add);
      } catch (CuspidException e) {
        // One broken plug-in must not hide the others.
        shell.err().println(Causes.of(e));
      }
    }
    if (json) {
      shell.printJson(types.stream().map(NodesCommand::json).toList());
    } else if (markdown) {
      printReference(types);
    } else if (ids.isEmpty()) {
      shell.printColumns("", types.stream().map(t -> List.of(t.id(), t.spec().summary())).toList());
    } else {
      types.forEach(this::describe);
    }
    return Shell.DONE;
  }

  private void describe(NodeType type) {
    shell.out().println(type.id() + ": " + type.spec().summary());
    List<List<String>> rows = new ArrayList<>();
    type.inputs().forEach(port -> rows.add(List.of("in", port.name(), carries(port))));
    for (var port : type.spec().outputs()) {
      rows.add(List.of("out", port.name(), port.type().getSimpleName()));
    }
    type.settings()
        .forEach(setting -> rows.add(List.of("set", setting.name(), setting.describe())));
    shell.printColumns("  ", rows);
    if (!type.spec().citation().isEmpty()) {
      shell.out().println("  Source: " + type.spec().citation());
    }
  }

  private void printReference(List<NodeType> types) {
    List<String> lines = new ArrayList<>();
    lines.addAll(List.of("# Nodes", "", "Made by `./cuspid nodes --markdown > docs/nodes.md`."));
    for (NodeType type : types) {
      lines.addAll(List.of("", "## " + type.id(), "", escaped(type.spec().summary()), ""));
      type.inputs().forEach(port -> lines.add("- Input `" + port.name() + "`: " + carries(port)));
      for (var port : type.spec().outputs()) {
        lines.add("- Output `" + port.name() + "`: " + port.type().getSimpleName());
      }
      lines.add("- Bundle: `" + type.origin().bundle() + "`");
      if (!type.spec().citation().isEmpty()) {
        lines.add("- Source: " + escaped(type.spec().citation()));
      }
      if (!type.settings().isEmpty()) {
        lines.addAll(List.of("", "| Setting | Takes | Default | Meaning |", "|---|---|---|---|"));
      }
      for (SettingSpec setting : type.settings()) {
        String takes =
            setting.typeName() + (setting.range().isEmpty() ? "" : ": " + setting.range());
        String fallback = setting.fallback().orElse(setting.required() ? "must be set" : "");
        List<String> cells =
            List.of("`" + setting.name() + "`", takes, fallback, escaped(setting.about().help()));
        lines.add("| " + String.join(" | ", cells) + " |");
      }
    }
    lines.forEach(shell.out()::println);
  }

  private static String escaped(String text) {
    return text.replaceAll("[|<*]", "\\\\$0");
  }

  private static String carries(Input<?> port) {
    return port.type().getSimpleName()
        + switch (port.arity()) {
          case ONE -> "";
          case OPTIONAL -> ", optional";
          case MANY -> ", one or more";
          case ANY -> ", any number";
        };
  }

  private static Map<String, Object> json(NodeType type) {
    Map<String, Object> node = new LinkedHashMap<>();
    node.put("id", type.id());
    node.put("bundle", type.origin().bundle());
    node.put("summary", type.spec().summary());
    node.put("citation", type.spec().citation());
    List<Map<String, Object>> inputs = new ArrayList<>();
    for (Input<?> input : type.inputs()) {
      inputs.add(json(input.name(), input.type().getSimpleName()));
      inputs.getLast().put("arity", SettingSpec.word(input.arity().name()));
    }
    node.put("inputs", inputs);
    node.put(
        "outputs",
        type.spec().outputs().stream().map(o -> json(o.name(), o.type().getSimpleName())).toList());
    node.put("settings", type.settings().stream().map(NodesCommand::json).toList());
    return node;
  }

  private static Map<String, Object> json(SettingSpec setting) {
    Map<String, Object> fields = json(setting.name(), setting.typeName());
    fields.put("help", setting.about().help());
    fields.put("required", setting.required());
    setting.fallback().ifPresent(text -> fields.put("default", text));
    if (!setting.about().unit().isEmpty()) {
      fields.put("unit", setting.about().unit());
    }
    if (Double.isFinite(setting.about().min())) {
      fields.put("min", setting.about().min());
    }
    if (Double.isFinite(setting.about().max())) {
      fields.put("max", setting.about().max());
    }
    if (!setting.choices().isEmpty()) {
      fields.put("choices", setting.choices());
    }
    return fields;
  }

  private static Map<String, Object> json(String name, String type) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("name", name);
    fields.put("type", type);
    return fields;
  }
}
