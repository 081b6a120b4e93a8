package cuspid.model;

/**
 * An error that prevents an experiment from running.
 *
 * @param line in the experiment's file; 0 if it has no location there
 * @param step the name of the invalid step; empty for the experiment as a whole
 */
public record ValidationError(int line, String step, String summary, String remedy) {
  /** Formats the error as a compiler diagnostic, with the remedy on a second line. */
  public String formatMessage(String fileName) {
    return formatSummary(fileName) + (remedy.isEmpty() ? "" : "\n  " + remedy);
  }

  /**
   * Moves an error in a subgraph's file to the step that uses it. The summary keeps the location.
   */
  public ValidationError nestIn(String subgraphFile, Step enclosingStep) {
    return new ValidationError(
        enclosingStep.getLine(), enclosingStep.getName(), formatSummary(subgraphFile), remedy);
  }

  private String formatSummary(String fileName) {
    return fileName
        + (line > 0 ? ":" + line : "")
        + ": "
        + (step.isEmpty() ? "" : step + ": ")
        + summary;
  }
}
