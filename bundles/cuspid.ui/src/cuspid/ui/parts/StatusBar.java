package cuspid.ui.parts;

import cuspid.ui.RunController;
import cuspid.ui.Session;
import cuspid.ui.WidgetFactory;
import jakarta.inject.Inject;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CLabel;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.ProgressBar;

/** Shows the last status message, or the progress of the active run. */
public final class StatusBar {
  private static final int PROGRESS_MAXIMUM = 1000;

  @Inject
  public StatusBar(Composite parent, Session session) {
    Composite row = WidgetFactory.createGrid(parent, 2, 4);
    row.setLayoutData(null);
    var messageLabel = WidgetFactory.fillHorizontally(new CLabel(row, SWT.NONE));
    messageLabel.setText(" ");
    var progressBar = new ProgressBar(row, SWT.NONE);
    progressBar.setMaximum(PROGRESS_MAXIMUM);
    GridDataFactory.swtDefaults().hint(220, SWT.DEFAULT).applyTo(progressBar);
    session.watch(
        row,
        () -> {
          RunController runController = session.runs();
          String message =
              runController.isRunning()
                  ? "Running: " + runController.getProgressTracker().getDescription()
                  : session.status();
          messageLabel.setText(WidgetFactory.escapeMnemonics(message.replace('\n', ' ')) + " ");
          WidgetFactory.setVisible(progressBar, runController.isRunning());
          progressBar.setSelection(
              (int) (PROGRESS_MAXIMUM * runController.getProgressTracker().getProgress()));
        });
  }
}
