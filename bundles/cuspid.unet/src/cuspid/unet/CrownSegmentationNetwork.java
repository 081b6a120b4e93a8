package cuspid.unet;

import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.data.ToothBox;
import cuspid.geometry.SurfaceSampler;
import cuspid.nn.ComputeConfig;
import cuspid.nn.Module;
import cuspid.nn.Tensor;
import java.util.List;
import java.util.stream.Stream;

/** A network that classifies which faces of a crop belong to its target tooth. */
abstract class CrownSegmentationNetwork extends Module {
  static final String TASK = "tooth-segmenter";
  static final String CITATION = "Adabdokht et al. 2026; 3D U-Net by Çiçek et al. 2016";

  /** The classes are gingiva, the target tooth and, in some networks, other teeth. */
  static final int TARGET_TOOTH_CLASS = 1;

  static CrownSegmentationNetwork loadModel(Model model, ComputeConfig compute) {
    model.requireTask(TASK);
    String architecture = model.card().architecture();
    CrownSegmentationNetwork network =
        Stream.of(UnetPreset.values())
            .filter(preset -> preset.getArchitecture().equals(architecture))
            .findFirst()
            .orElseThrow(() ->
                new CuspidException(
                    "model "
                        + model.name()
                        + " is not a U-Net; its architecture is "
                        + architecture))
            .createNetwork();
    network.load(compute, model);
    return network;
  }

  /** Extracts a tooth's crop, given its tight bounding box and the search margin around it. */
  abstract ToothCrop extractCrop(SurfaceSampler surface, ToothBox box, double margin);

  /** A row of class logits for each face of each crop. */
  abstract Tensor computeLogits(List<ToothCrop> crops);

  /** A crop with its ground truth. */
  abstract TrainingSample createTrainingSample(SurfaceSampler surface, byte[] labels, ToothBox box);

  abstract Tensor computeLoss(List<TrainingSample> batch);

  /** The number of crops per batch in inference. */
  abstract int getInferenceBatchSize();
}
