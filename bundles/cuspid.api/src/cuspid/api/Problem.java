package cuspid.api;

import cuspid.data.CuspidException;
import java.util.List;

/**
 * A reason why a node cannot run.
 *
 * @param setting the YAML name of the invalid setting; empty for the node as a whole
 */
public record Problem(String setting, String summary, String remedy) {
  /**
   * Runs {@code validation}, such as reading a table, and converts a {@link CuspidException} to a
   * problem.
   */
  public static List<Problem> fromValidation(Runnable validation, String setting, String remedy) {
    try {
      validation.run();
      return List.of();
    } catch (CuspidException e) {
      return List.of(new Problem(setting, String.valueOf(e.getMessage()), remedy));
    }
  }
}
