package cuspid.ui.parts;

import cuspid.data.Model;
import cuspid.engine.catalogue.SettingSpec;
import cuspid.model.Assignment;
import cuspid.model.ExperimentEdits;
import cuspid.model.InvalidExperimentException;
import cuspid.model.Step;
import cuspid.model.Value;
import cuspid.ui.Session;
import cuspid.ui.WidgetFactory;
import cuspid.ui.WorkbenchDialogs;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Menu;
import org.eclipse.swt.widgets.Text;

/** The editor for one setting. Every keystroke updates the experiment and triggers validation. */
final class SettingField {
  private final Session session;
  private final String step;
  private final SettingSpec spec;
  private final Control control;
  private Value displayedValue = Value.parseUserInput("");
  private boolean updatingControl;

  SettingField(Composite form, Session session, String step, SettingSpec spec) {
    this.session = session;
    this.step = step;
    this.spec = spec;
    String range = spec.getChoices().isEmpty() ? spec.formatRange() : "";
    WidgetFactory.setTopIndent(
        8,
        WidgetFactory.createParagraph(
            form,
            WidgetFactory.toCaption(spec.name()) + (range.isEmpty() ? "" : "  (" + range + ")"),
            WidgetFactory.PLAIN));
    Composite row =
        WidgetFactory.createGrid(
            form, spec.type() == Path.class || spec.type() == Model.class ? 2 : 1, 0);
    List<String> choices =
        spec.type() == Boolean.class
            ? List.of("true", "false")
            : spec.type() == Model.class
                ? session.catalogue().getModels().listNames()
                : spec.getChoices();
    // The combo is editable, so that any setting can take a sweep.
    if (choices.isEmpty()) {
      var text = new Text(row, SWT.BORDER);
      text.setMessage(
          spec.defaultText()
              .orElse(
                  spec.cardinality() == SettingSpec.ValueCardinality.LIST
                      ? "[a, b]"
                      : spec.isRequired() ? "required" : ""));
      text.addListener(SWT.Modify, _ -> handleTextModified(text.getText()));
      control = text;
    } else {
      var combo = new Combo(row, SWT.DROP_DOWN);
      combo.setItems(choices.toArray(String[]::new));
      combo.setText(spec.defaultText().orElse(""));
      combo.addListener(SWT.Modify, _ -> handleTextModified(combo.getText()));
      combo.addListener(SWT.MouseWheel, event -> event.doit = false);
      control = combo;
    }
    WidgetFactory.fillHorizontally(control).setToolTipText(spec.name() + ": " + spec.formatHelp());
    if (spec.type() == Path.class || spec.type() == Model.class) {
      Menu menu = WidgetFactory.createPopupMenu(row, this::fillBrowseMenu);
      WidgetFactory.createButton(row, SWT.PUSH, "…", () -> menu.setVisible(true))
          .setToolTipText("Browse");
    }
    WidgetFactory.createParagraph(form, spec.annotation().help(), WidgetFactory.MUTED);
  }

  void updateFromStep(Step currentStep) {
    control.setEnabled(
        ExperimentEdits.getWires(currentStep).stream()
            .noneMatch(connection -> connection.getName().equals(spec.name())));
    Value value =
        ExperimentEdits.getAssignments(currentStep).stream()
            .filter(assignment -> assignment.getName().equals(spec.name()))
            .map(Assignment::getValue)
            .findFirst()
            .orElse(Value.parseUserInput(""));
    // Preserve the user's text while typing, even if the file formats the value differently.
    if (!value.toYaml().equals(displayedValue.toYaml())) {
      displayedValue = value;
      String text =
          value instanceof Value.ScalarValue textValue ? textValue.text() : value.toYaml();
      updatingControl = true;
      if (control instanceof Combo combo) {
        combo.setText(value.isNull() ? spec.defaultText().orElse("") : text);
      } else {
        ((Text) control).setText(text);
      }
      updatingControl = false;
    }
  }

  private void handleTextModified(String text) {
    if (!updatingControl) {
      try {
        displayedValue = Value.parseUserInput(text.strip());
      } catch (InvalidExperimentException _) {
        displayedValue =
            Value.of(text); // Incomplete YAML, such as an unclosed bracket; validation reports the
        // error.
      }
      session.edit(
          step + "." + spec.name(),
          editing -> editing.setSetting(step, spec.name(), displayedValue));
    }
  }

  private void fillBrowseMenu(Menu menu) {
    Path initialDirectory = session.document().getDirectory();
    String title = WidgetFactory.toCaption(spec.name());
    boolean isList = spec.cardinality() == SettingSpec.ValueCardinality.LIST;
    WidgetFactory.createMenuItem(
        menu,
        "Directory…",
        true,
        () ->
            setPaths(
                WorkbenchDialogs.chooseDirectory(session.shell(), title, initialDirectory).stream()
                    .toList()));
    WidgetFactory.createMenuItem(
        menu,
        isList ? "Files…" : "File…",
        spec.type() == Path.class,
        () ->
            setPaths(
                WorkbenchDialogs.chooseFiles(
                    session.shell(),
                    title,
                    initialDirectory,
                    List.of(),
                    isList ? SWT.MULTI : SWT.SINGLE)));
  }

  private void setPaths(List<Path> paths) {
    List<Value> values = paths.stream().map(session.document()::formatPath).map(Value::of).toList();
    if (!values.isEmpty()) {
      session.edit(
          "",
          editing ->
              editing.setSetting(
                  step,
                  spec.name(),
                  values.size() == 1 ? values.getFirst() : new Value.SequenceValue(values)));
    }
  }
}
