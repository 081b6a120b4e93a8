package cuspid.geometry;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.LabelLayer;
import cuspid.data.LabelMap;
import cuspid.data.LabelProvenance;
import cuspid.data.LabelSchema;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import java.util.List;
import org.junit.jupiter.api.Test;

class LabelResamplingTest {
  @Test
  void nearestNeighbourKeepsStructuresAndProvenance() {
    var schema =
        new LabelSchema(
            List.of(
                new LabelSchema.Label(11, "bone", null), new LabelSchema.Label(148, "pulp", 48)));
    var grid = new VoxelGrid(2, 1, 1, Vec3.ZERO, Vec3.X, Vec3.Y, Vec3.Z);
    LabelMap map =
        LabelMap.of(grid, new LabelLayer(schema, new byte[] {11, (byte) 148}))
            .withProvenance(LabelProvenance.SIMULATED);
    LabelMap reversed =
        VolumeResampler.resampleNearest(
            map, new VoxelGrid(3, 1, 1, Vec3.X, Vec3.X.times(-1), Vec3.Y, Vec3.Z));
    assertArrayEquals(new byte[] {(byte) 148, 11, 0}, reversed.structures().values());
    assertArrayEquals(new byte[] {48, 0, 0}, reversed.labels());
    assertEquals(LabelProvenance.SIMULATED, reversed.provenance());
  }
}
