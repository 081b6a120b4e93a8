package cuspid.data;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The data and labels of a chart, without any styling. */
public sealed interface Chart {
  /** May be empty. */
  String title();

  /** A numeric axis. A null bound is computed from the data. */
  record Axis(String label, @Nullable Double min, @Nullable Double max) {
    public Axis {
      min = MissingValues.nanToNull(min);
      max = MissingValues.nanToNull(max);
    }

    public Axis(String label, double min, double max) {
      this(label, Double.valueOf(min), Double.valueOf(max));
    }

    public static Axis of(String label) {
      return new Axis(label, null, null);
    }
  }

  /** Box plots: for each category, one box of every series. */
  record Boxes(String title, String xLabel, List<String> categories, Axis y, List<Samples> series)
      implements Chart {}

  /**
   * One series of {@link Boxes}.
   *
   * @param values for each category; an empty array draws no box
   */
  record Samples(String name, List<double[]> values) {}

  /**
   * A table of counts, such as a confusion matrix, shaded by each cell's fraction of its row total.
   *
   * @param counts row-major
   */
  record Matrix(
      String title,
      String rowLabel,
      List<String> rows,
      String columnLabel,
      List<String> columns,
      int[] counts)
      implements Chart {}

  /** A scatter or line plot with two numeric axes. */
  record Xy(String title, Axis x, Axis y, List<Points> series) implements Chart {}

  /** One series of {@link Xy}. */
  record Points(String name, Mark mark, double[] x, double[] y) {}

  /** The drawing style of a series. */
  enum Mark {
    DOTS,
    LINE,
    /** A reference line, such as the identity line. It has no legend entry. */
    GUIDE
  }
}
