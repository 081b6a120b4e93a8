package cuspid.api;

import java.util.ArrayList;
import java.util.List;

/** A settings record that validates itself. The engine checks it in every node that contains it. */
public interface Checked {
  /** Returns the problems of this record's settings, beyond their types and ranges. */
  List<Problem> check();

  /**
   * Returns the problems that the nested records of {@code settings} report, then those of {@code
   * node}.
   */
  static <S extends Record> List<Problem> findProblems(Node<S> node, S settings) {
    List<Problem> problems = findNestedProblems(settings);
    problems.addAll(node.check(settings));
    return problems;
  }

  private static List<Problem> findNestedProblems(Record settings) {
    List<Problem> problems = new ArrayList<>();
    for (Object component : Records.getComponentValues(settings)) {
      if (component instanceof Record group) {
        problems.addAll(findNestedProblems(group));
      }
    }
    if (settings instanceof Checked checked) {
      problems.addAll(checked.check());
    }
    return problems;
  }
}
