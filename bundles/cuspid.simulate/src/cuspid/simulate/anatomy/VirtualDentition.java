package cuspid.simulate.anatomy;

import cuspid.data.BiteMeasures;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Landmarks;
import cuspid.dental.bite.OcclusionClassifier;
import java.util.List;

/**
 * Both jaws' teeth in occlusion.
 *
 * @param missingTeeth the poses of missing teeth, where the alveolar ridge continues
 * @param textureSeed the noise seed of the soft tissue relief
 */
public record VirtualDentition(
    List<PlacedTooth> teeth, List<PlacedTooth> missingTeeth, int textureSeed) {
  public List<PlacedTooth> getTeeth(Jaw jaw) {
    return teeth.stream().filter(tooth -> Fdi.jaw(tooth.getFdi()) == jaw).toList();
  }

  public Landmarks getLandmarks() {
    return new Landmarks(teeth.stream().map(PlacedTooth::getLandmarks).toList());
  }

  public BiteMeasures measureBite() {
    return OcclusionClassifier.measureBite(
        getLandmarks(), OcclusionClassifier.ClassThresholds.DEFAULT);
  }
}
