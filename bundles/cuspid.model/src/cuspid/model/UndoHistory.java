package cuspid.model;

import java.util.ArrayDeque;
import java.util.Deque;

/** The undo and redo stacks of an edited value. */
public final class UndoHistory<T> {
  private static final int MAX_DEPTH = 200;

  private final Deque<T> undoStack = new ArrayDeque<>();
  private final Deque<T> redoStack = new ArrayDeque<>();
  private T currentState;
  private String lastMergeKey = "";

  public UndoHistory(T initialState) {
    currentState = initialState;
  }

  public T getCurrentState() {
    return currentState;
  }

  /**
   * Adds a state. Consecutive states with the same non-empty {@code mergeKey} form one undo step.
   */
  public void addState(T state, String mergeKey) {
    if (mergeKey.isEmpty() || !mergeKey.equals(lastMergeKey)) {
      undoStack.push(currentState);
    }
    if (undoStack.size() > MAX_DEPTH) {
      undoStack.removeLast();
    }
    redoStack.clear();
    currentState = state;
    lastMergeKey = mergeKey;
  }

  public boolean canUndo() {
    return !undoStack.isEmpty();
  }

  public boolean canRedo() {
    return !redoStack.isEmpty();
  }

  public void undo() {
    moveState(undoStack, redoStack);
  }

  public void redo() {
    moveState(redoStack, undoStack);
  }

  private void moveState(Deque<T> sourceStack, Deque<T> targetStack) {
    if (!sourceStack.isEmpty()) {
      targetStack.push(currentState);
      currentState = sourceStack.pop();
      lastMergeKey = "";
    }
  }
}
