package cuspid.inference;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.LabelMap;
import cuspid.data.Model;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import cuspid.nn.ComputeConfig;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.core.runtime.IConfigurationElement;
import org.eclipse.core.runtime.IExtensionRegistry;
import org.eclipse.core.runtime.RegistryFactory;

/**
 * A model that labels a whole volume by itself. Bundles contribute implementations to the extension
 * point {@code cuspid.inference.segmenters}, so a node can run one without importing its bundle.
 * Implementations are thread-safe.
 */
public interface VolumeSegmenter extends AutoCloseable {
  /** The {@code task} on the card of such a model, unless its extension names another. */
  String TASK = "volume-labeller";

  /** In millimetres: enough for an apex that a coarse segmentation missed, and for context. */
  double DENTITION_MARGIN = 5;

  /** Loads the models of one architecture. */
  interface Loader {
    VolumeSegmenter loadSegmenter(Model model, ComputeConfig compute);
  }

  /**
   * Returns labels on the grid of {@code volume}.
   *
   * @param region the voxels that must be labelled; others may be left as background
   */
  LabelMap segmentVolume(Volume volume, VoxelBox region, Progress progress);

  @Override
  void close();

  /**
   * Returns the box of {@code grid} that contains all {@code teeth}, which may be on another grid.
   *
   * @param margin in millimetres
   */
  static VoxelBox findDentition(LabelMap teeth, VoxelGrid grid, double margin) {
    VoxelBox teethBox =
        VoxelBox.ofLabels(teeth).values().stream()
            .reduce(VoxelBox::union)
            .orElseThrow(() -> new CuspidException("no tooth was found to crop the volume to"));
    Vec3 reach =
        new Vec3(1 / grid.stepI().length(), 1 / grid.stepJ().length(), 1 / grid.stepK().length())
            .times(margin);
    VoxelBox box =
        VolumeResampler.getCornerPoints(teethBox.toSubgrid(teeth.grid())).stream()
            .map(corner -> VolumeResampler.toContinuousIndex(grid, corner))
            .flatMap(index -> Stream.of(index.minus(reach), index.plus(reach)))
            .map(index -> {
              int i = (int) Math.round(index.x());
              int j = (int) Math.round(index.y());
              int k = (int) Math.round(index.z());
              return new VoxelBox(i, j, k, i, j, k);
            })
            .reduce(VoxelBox::union)
            .orElseThrow()
            .clipTo(grid);
    if (box.minI() > box.maxI() || box.minJ() > box.maxJ() || box.minK() > box.maxK()) {
      throw new CuspidException("the teeth to crop to are outside the volume");
    }
    return box;
  }

  /** Loads {@code model} with the loader that is registered for its task and architecture. */
  static VolumeSegmenter load(Model model, ComputeConfig compute) {
    String architecture = model.card().architecture();
    IExtensionRegistry registry = RegistryFactory.getRegistry();
    if (registry != null) {
      for (IConfigurationElement element :
          registry.getConfigurationElementsFor("cuspid.inference.segmenters")) {
        String task = Objects.requireNonNullElse(element.getAttribute("task"), TASK);
        if (task.equals(model.card().task())
            && architecture.equals(
                Objects.requireNonNullElse(element.getAttribute("architecture"), architecture))) {
          try {
            return ((Loader) element.createExecutableExtension("class"))
                .loadSegmenter(model, compute);
          } catch (CoreException e) {
            throw new CuspidException("model " + model.name() + ": " + e.getMessage(), e);
          }
        }
      }
    }
    throw new CuspidException(
        "model %s has task %s and architecture %s, which no installed volume segmenter runs"
            .formatted(model.name(), model.card().task(), architecture));
  }
}
