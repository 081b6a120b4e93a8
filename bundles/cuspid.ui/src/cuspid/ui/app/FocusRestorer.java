package cuspid.ui.app;

import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Shell;
import org.jspecify.annotations.Nullable;

/**
 * Moves the focus to the shell when the focused control is disposed or hidden, such as a viewer
 * replaced by a message. Menu key bindings do not work without a focus control.
 */
final class FocusRestorer {
  private final Shell shell;
  private @Nullable Control lastFocused;

  private FocusRestorer(Shell shell) {
    this.shell = shell;
  }

  static void installOn(Shell shell) {
    var restorer = new FocusRestorer(shell);
    shell.getDisplay().addFilter(SWT.FocusIn, restorer::recordFocus);
    shell.getDisplay().addFilter(SWT.FocusOut, restorer::scheduleFocusCheck);
    shell.getDisplay().addFilter(SWT.Hide, restorer::scheduleFocusCheck);
    shell
        .getDisplay()
        .addFilter(
            SWT.Dispose,
            event -> {
              if (event.widget instanceof Control control && control.equals(restorer.lastFocused)) {
                restorer.scheduleFocusCheck(event);
              }
            });
    shell.addListener(SWT.Activate, restorer::scheduleFocusCheck);
  }

  private void recordFocus(Event event) {
    if (event.widget instanceof Control control && control.getShell().equals(shell)) {
      lastFocused = control;
    }
  }

  private void scheduleFocusCheck(Event event) {
    event.display.asyncExec(() -> {
      Control control = lastFocused;
      if (control != null
          && !shell.isDisposed()
          && shell.equals(shell.getDisplay().getActiveShell())
          && (control.isDisposed() || !control.isVisible() || !control.isEnabled())) {
        shell.forceFocus();
      }
    });
  }
}
