package cuspid.data;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item in a section of {@link Findings}. */
public sealed interface Block {
  /** A paragraph. */
  record Text(String text) implements Block {}

  /** A warning that qualifies the results. */
  record Notice(String text) implements Block {}

  /** Preformatted text, such as an experiment's YAML. */
  record Listing(String text) implements Block {}

  /**
   * A numbered table, with formatted cells.
   *
   * @param id the stem of its CSV file
   * @param footnote may be empty
   */
  record Grid(String id, String caption, Table table, String footnote) implements Block {}

  /** A numbered figure of one or more charts. */
  record Figure(String caption, List<Panel> panels) implements Block {}

  /**
   * A chart in a figure.
   *
   * @param id the stem of its SVG file
   */
  record Panel(String id, Chart chart) {}

  /** A row of images with a colour legend. */
  record Gallery(String title, List<Image> images, List<Swatch> legend) implements Block {}

  /** An image. If {@code png} is null, the caption gives the reason. */
  record Image(String caption, byte @Nullable [] png) {
    public Image {
      png = MissingValues.emptyArrayToNull(png);
    }
  }

  /** A colour of a legend, as 0xRRGGBB. */
  record Swatch(int rgb, String meaning) {}

  /** A model's card. */
  record Card(String name, ModelCard card) implements Block {}

  /** A collapsible group of blocks, initially collapsed. */
  record Folded(String title, List<Block> blocks) implements Block {}
}
