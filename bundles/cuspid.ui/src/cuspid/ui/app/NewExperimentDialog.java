package cuspid.ui.app;

import cuspid.data.CuspidException;
import cuspid.engine.catalogue.ExperimentTemplate;
import cuspid.ui.WidgetFactory;
import cuspid.ui.WorkbenchDialogs;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import org.eclipse.jface.dialogs.Dialog;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.swt.widgets.Text;

/**
 * Prompts for the path of a new experiment. A file is required from the start, since the output
 * directory is next to it.
 */
final class NewExperimentDialog extends Dialog {
  private final ExperimentTemplate template;
  private String directory;
  private String name;

  NewExperimentDialog(Shell parent, ExperimentTemplate template, Path initialDirectory) {
    super(parent);
    this.template = template;
    directory = initialDirectory.toString();
    name = template.name();
    for (int suffix = 2; Files.exists(getFile()); suffix++) {
      name = template.name() + "-" + suffix;
    }
  }

  Path getFile() {
    return Path.of(directory.strip())
        .toAbsolutePath()
        .normalize()
        .resolve(name.strip().replaceFirst("(\\.ya?ml)?$", ".yaml"));
  }

  @Override
  protected Control createDialogArea(Composite parent) {
    getShell().setText("New experiment");
    var area = (Composite) super.createDialogArea(parent);
    GridDataFactory fullWidth = GridDataFactory.fillDefaults().hint(520, SWT.DEFAULT);
    fullWidth.applyTo(WidgetFactory.createLabel(area, template.summary(), WidgetFactory.STRONG));
    Composite form = WidgetFactory.createGrid(area, 3, 0);
    WidgetFactory.createLabel(form, "Name", WidgetFactory.PLAIN);
    Text nameField = WidgetFactory.fillHorizontally(new Text(form, SWT.BORDER));
    WidgetFactory.createLabel(form, ".yaml", WidgetFactory.MUTED);
    WidgetFactory.createLabel(form, "Directory", WidgetFactory.PLAIN);
    Text directoryField = WidgetFactory.fillHorizontally(new Text(form, SWT.BORDER));
    WidgetFactory.createButton(
        form,
        SWT.PUSH,
        "Browse…",
        () ->
            WorkbenchDialogs.chooseDirectory(
                    getShell(), "Directory for the experiment", Path.of(directory))
                .ifPresent(
                    selectedDirectory -> directoryField.setText(selectedDirectory.toString())));
    fullWidth.applyTo(
        WidgetFactory.createLabel(
            area,
            "Results will be written to a directory next to the experiment file.",
            WidgetFactory.MUTED));
    nameField.setText(name);
    nameField.selectAll();
    directoryField.setText(directory);
    nameField.addListener(SWT.Modify, _ -> name = nameField.getText());
    directoryField.addListener(SWT.Modify, _ -> directory = directoryField.getText());
    return area;
  }

  @Override
  protected void okPressed() {
    boolean isAvailable =
        WorkbenchDialogs.runOrShowError(
            getShell(),
            () -> {
              if (name.isBlank() || Files.exists(getFile(), LinkOption.NOFOLLOW_LINKS)) {
                throw new CuspidException(
                    name.isBlank()
                        ? "Enter a name."
                        : getFile() + " already exists: choose another name.");
              }
            });
    if (isAvailable) {
      super.okPressed();
    }
  }
}
