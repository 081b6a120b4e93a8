package cuspid.ui.parts;

import cuspid.engine.catalogue.NodeType;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.model.ExperimentEdits;
import cuspid.ui.Session;
import cuspid.ui.WidgetFactory;
import cuspid.ui.graph.NodeActions;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.RowLayout;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Menu;

/** A form for the selected node's settings, generated from its settings record. */
public final class PropertiesPart {
  private final Session session;
  private final Composite form;
  private final Label errorLabel;
  private final Composite footer;
  private final List<SettingField> fields = new ArrayList<>();
  private List<String> formKey = List.of("");

  @Inject
  public PropertiesPart(Composite parent, Session session) {
    this.session = session;
    form = WidgetFactory.createScrolledColumn(WidgetFactory.applyVerticalLayout(parent), 8);
    // Below the fields, so that the fields do not move while the user types.
    footer = WidgetFactory.createGrid(parent, 1, 8);
    errorLabel = WidgetFactory.createParagraph(footer, "", WidgetFactory.PROBLEM);
    session.watch(form, this::updateFromSession);
  }

  private void updateFromSession() {
    Optional<ExperimentGraph.GraphNode> node = session.node();
    List<String> requiredKey =
        node.map(graphNode ->
                List.of(graphNode.name(), graphNode.use(), describeSettings(graphNode)))
            .orElse(List.of());
    if (!requiredKey.equals(formKey)) {
      formKey = requiredKey;
      fields.clear();
      WidgetFactory.disposeChildren(form);
      node.ifPresentOrElse(
          this::buildForm,
          () ->
              WidgetFactory.createParagraph(
                  form, "Select a node to see its settings.", WidgetFactory.MUTED));
      WidgetFactory.updateScrollSize(form);
    }
    node.flatMap(
            graphNode -> ExperimentEdits.findStep(session.probe().experiment(), graphNode.name()))
        .ifPresent(step -> fields.forEach(field -> field.updateFromStep(step)));
    String text =
        node.stream()
            .flatMap(graphNode -> session.faultsOf(graphNode.name()).stream())
            .limit(2)
            .map(error -> error.summary() + ". " + error.remedy())
            .collect(Collectors.joining("\n"));
    WidgetFactory.setText(errorLabel, text);
    WidgetFactory.setVisible(footer, !text.isEmpty());
  }

  /** A subgraph's settings and defaults can change while its name and id do not. */
  private static String describeSettings(ExperimentGraph.GraphNode graphNode) {
    NodeType type = graphNode.type();
    return type == null
        ? ""
        : type.settings().stream()
            .map(setting -> setting.name() + setting.defaultText())
            .toList()
            .toString();
  }

  private void buildForm(ExperimentGraph.GraphNode graphNode) {
    WidgetFactory.createParagraph(
        form, graphNode.name() + "  ·  " + graphNode.use(), WidgetFactory.STRONG);
    NodeType type = graphNode.type();
    if (type != null) {
      WidgetFactory.createParagraph(form, type.spec().summary(), WidgetFactory.PLAIN);
    }
    var actions = new NodeActions(session);
    Composite buttons = WidgetFactory.createWrappingRow(form);
    ((RowLayout) buttons.getLayout()).marginLeft = 0;
    createDropDownButton(buttons, "Replace with ▾", actions::fillReplaceMenu);
    createDropDownButton(buttons, "Compare with ▾", actions::fillCompareMenu);
    if (type != null) {
      type.settings()
          .forEach(
              setting -> fields.add(new SettingField(form, session, graphNode.name(), setting)));
      if (!type.spec().citation().isEmpty()) {
        WidgetFactory.setTopIndent(
            10,
            WidgetFactory.createParagraph(
                form, "Cite: " + type.spec().citation(), WidgetFactory.MUTED));
      }
    }
  }

  private static void createDropDownButton(
      Composite parent, String text, Consumer<Menu> populator) {
    Menu menu = WidgetFactory.createPopupMenu(parent, populator);
    WidgetFactory.createButton(parent, SWT.PUSH, text, () -> menu.setVisible(true));
  }
}
