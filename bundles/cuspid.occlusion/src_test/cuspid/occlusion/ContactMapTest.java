package cuspid.occlusion;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Bite;
import cuspid.data.ContactMap;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import java.util.List;
import org.junit.jupiter.api.Test;

class ContactMapTest {
  @Test
  void computesSignedGapAndContactArea() {
    assertEquals(0.7, computeContactMap(0.7f).lower()[0], 1e-5);
    assertEquals(0, computeContactMap(0.7f).areas().get(16));
    assertEquals(-0.4, computeContactMap(-0.4f).upper()[0], 1e-5);
    assertEquals(-0.4, computeContactMap(-0.4f).lower()[0], 1e-5);
    assertEquals(8, computeContactMap(0.1f).areas().get(46), 1e-5);
    assertTrue(Float.isNaN(computeContactMap(2.5f).upper()[0]));
  }

  /** Two right triangles with legs of 4 mm face each other; the upper one has inverted winding. */
  private static ContactMap computeContactMap(float gap) {
    ToothLabels upper = createTriangle(Jaw.UPPER, 16, gap);
    ToothLabels lower = createTriangle(Jaw.LOWER, 46, 0);
    return OcclusalContacts.computeContactMap(
        new Bite(upper.scan(), lower.scan(), Pose.IDENTITY, List.of(upper, lower)), 0.2);
  }

  private static ToothLabels createTriangle(Jaw jaw, int fdi, float z) {
    Mesh mesh = new Mesh(new float[] {0, 0, z, 4, 0, z, 0, 4, z}, new int[] {0, 1, 2});
    Scan scan = Scan.of(mesh).withOrientation(Pose.IDENTITY, jaw, jaw == Jaw.UPPER);
    return ToothLabels.of(scan, jaw, new byte[] {(byte) fdi});
  }
}
