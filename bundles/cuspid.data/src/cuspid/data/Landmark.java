package cuspid.data;

import java.util.List;

/**
 * The id of a point on a crown. A detector may define ids beside the standard ones. Buccal includes
 * labial, and lingual includes palatal.
 *
 * @param id as in output files, such as {@code mesial_contact}
 */
public record Landmark(String id) implements Comparable<Landmark> {
  public static final Landmark MESIAL_CONTACT = new Landmark("mesial_contact");
  public static final Landmark DISTAL_CONTACT = new Landmark("distal_contact");

  /** The midpoint of an incisal edge. */
  public static final Landmark INCISAL_EDGE = new Landmark("incisal_edge");

  /** A canine's tip, a premolar's buccal cusp, or a molar's mesiobuccal cusp. */
  public static final Landmark BUCCAL_CUSP = new Landmark("buccal_cusp");

  public static final Landmark DISTOBUCCAL_CUSP = new Landmark("distobuccal_cusp");

  /** A premolar's lingual cusp, or a molar's mesiolingual cusp. */
  public static final Landmark LINGUAL_CUSP = new Landmark("lingual_cusp");

  public static final Landmark DISTOLINGUAL_CUSP = new Landmark("distolingual_cusp");

  /** Where the groove distal to a molar's mesiobuccal cusp crosses the buccal cusp ridge. */
  public static final Landmark BUCCAL_GROOVE = new Landmark("buccal_groove");

  /** On the facial axis of the crown, 1 mm from the incisal edge or cusp. */
  public static final Landmark BUCCAL_SHOULDER = new Landmark("buccal_shoulder");

  /** On the facial axis, midway between the incisal edge or cusp and the gingival margin. */
  public static final Landmark BUCCAL_CENTRE = new Landmark("buccal_centre");

  /** Where the facial axis meets the gingival margin. */
  public static final Landmark BUCCAL_MARGIN = new Landmark("buccal_margin");

  /** The landmarks that the occlusal measurements use, in the order of output files. */
  public static final List<Landmark> STANDARD =
      List.of(
          MESIAL_CONTACT,
          DISTAL_CONTACT,
          INCISAL_EDGE,
          BUCCAL_CUSP,
          DISTOBUCCAL_CUSP,
          LINGUAL_CUSP,
          DISTOLINGUAL_CUSP,
          BUCCAL_GROOVE,
          BUCCAL_SHOULDER,
          BUCCAL_CENTRE,
          BUCCAL_MARGIN);

  /** The anatomical groups by which pictures colour landmarks. */
  public enum Category {
    CONTACT_POINT,
    BUCCAL_CUSP,
    LINGUAL_CUSP,
    GROOVE,
    FACIAL_AXIS,
    OTHER
  }

  public Landmark {
    if (id.isBlank()) {
      throw new CuspidException("a landmark id must not be blank");
    }
  }

  public Category getCategory() {
    return switch (id) {
      case "mesial_contact", "distal_contact" -> Category.CONTACT_POINT;
      case "incisal_edge", "buccal_cusp", "distobuccal_cusp" -> Category.BUCCAL_CUSP;
      case "lingual_cusp", "distolingual_cusp" -> Category.LINGUAL_CUSP;
      case "buccal_groove" -> Category.GROOVE;
      case "buccal_shoulder", "buccal_centre", "buccal_margin" -> Category.FACIAL_AXIS;
      default -> Category.OTHER;
    };
  }

  /** Sorts the standard landmarks first, and the others by id. */
  @Override
  public int compareTo(Landmark other) {
    int order = Integer.compare(getRank(), other.getRank());
    return order == 0 ? id.compareTo(other.id) : order;
  }

  @Override
  public String toString() {
    return id;
  }

  private int getRank() {
    int index = STANDARD.indexOf(this);
    return index < 0 ? STANDARD.size() : index;
  }
}
