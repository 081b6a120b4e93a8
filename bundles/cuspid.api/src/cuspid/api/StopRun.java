package cuspid.api;

import cuspid.data.CuspidException;

/** Aborts the whole run, because its results would be invalid. */
public final class StopRun extends CuspidException {
  private static final long serialVersionUID = 1;

  public StopRun(String message) {
    super(message);
  }
}
