package cuspid.ui;

import cuspid.model.UndoHistory;
import java.io.IOException;
import java.nio.file.Path;

/** Edits in a viewer that are saved separately from the experiment, such as corrected labels. */
public interface ViewerEditState {
  /** Returns a noun phrase for use in prompts, such as "the corrections of a.stl". */
  String getName();

  /** Returns the file that holds the unsaved edits for crash recovery. */
  Path getRecoveryFile();

  UndoHistory<?> getHistory();

  boolean isDirty();

  void save() throws IOException;

  /** Ends editing and discards unsaved edits. */
  void close() throws IOException;
}
