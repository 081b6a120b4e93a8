package cuspid.ui;

import cuspid.engine.catalogue.ErrorMessages;
import cuspid.io.InputFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jface.dialogs.MessageDialog;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.DirectoryDialog;
import org.eclipse.swt.widgets.FileDialog;
import org.eclipse.swt.widgets.Shell;

/** Message dialogs and file dialogs. */
public final class WorkbenchDialogs {
  private WorkbenchDialogs() {}

  /** An action whose failure must be shown to the user. */
  public interface IoAction {
    void run() throws IOException;
  }

  /**
   * Runs {@code action}, shows any exception in an error dialog, and returns whether it succeeded.
   */
  public static boolean runOrShowError(Shell shell, IoAction action) {
    try {
      action.run();
      return true;
    } catch (IOException | RuntimeException e) {
      MessageDialog.openError(
          shell, "Cuspid", WidgetFactory.escapeMnemonics(ErrorMessages.formatError(e)));
      return false;
    }
  }

  /** Returns the index of the chosen button; -1 if the dialog was closed. */
  public static int askQuestion(Shell shell, String question, String... buttonLabels) {
    return MessageDialog.open(
        MessageDialog.QUESTION,
        shell,
        "Cuspid",
        WidgetFactory.escapeMnemonics(question),
        SWT.SHEET,
        buttonLabels);
  }

  /** Prompts to save or discard unsaved changes, and returns whether to proceed. */
  public static boolean confirmSaveOrDiscard(
      Shell shell, String description, BooleanSupplier saveAction) {
    int buttonIndex = askQuestion(shell, "Save " + description + "?", "Save", "Discard", "Cancel");
    return buttonIndex == 1 || buttonIndex == 0 && saveAction.getAsBoolean();
  }

  /** An empty {@code extensions} accepts any file. */
  public static List<Path> chooseFiles(
      Shell shell, String title, Path initialDirectory, Collection<String> extensions, int style) {
    FileDialog dialog =
        createFileDialog(shell, title, initialDirectory, extensions, SWT.OPEN | style);
    return dialog.open() == null
        ? List.of()
        : Stream.of(dialog.getFileNames()).map(Path.of(dialog.getFilterPath())::resolve).toList();
  }

  public static Optional<Path> chooseSaveFile(Shell shell, String title, Path suggestedFile) {
    FileDialog dialog =
        createFileDialog(
            shell,
            title,
            suggestedFile.resolveSibling(""),
            List.of(InputFiles.getExtension(suggestedFile)),
            SWT.SAVE);
    dialog.setFileName(InputFiles.getFileName(suggestedFile));
    dialog.setOverwrite(true);
    return Optional.ofNullable(dialog.open()).map(Path::of);
  }

  public static Optional<Path> chooseDirectory(Shell shell, String title, Path initialDirectory) {
    var dialog = new DirectoryDialog(shell);
    dialog.setText(title);
    dialog.setFilterPath(initialDirectory.toString());
    return Optional.ofNullable(dialog.open()).map(Path::of);
  }

  private static FileDialog createFileDialog(
      Shell shell, String title, Path initialDirectory, Collection<String> extensions, int style) {
    var dialog = new FileDialog(shell, style);
    dialog.setText(title);
    dialog.setFilterPath(initialDirectory.toString());
    if (!extensions.isEmpty()) {
      String patterns =
          extensions.stream()
              .map(extension -> "*." + extension + ";*." + extension.toUpperCase(Locale.ROOT))
              .collect(Collectors.joining(";"));
      dialog.setFilterExtensions(new String[] {patterns, "*"});
      dialog.setFilterNames(new String[] {String.join(", ", extensions), "All files"});
    }
    return dialog;
  }
}
