package cuspid.data;

import java.util.List;

/**
 * A study's results as the content of a report. All strings are plain text, without markup.
 *
 * @param caveat a disclaimer that must accompany every table and chart, such as that the data are
 *     simulated; usually empty
 */
public record Findings(String title, String caveat, List<Section> sections) {
  /** A part of a report, under one heading. */
  public record Section(String title, List<Block> blocks) {}
}
