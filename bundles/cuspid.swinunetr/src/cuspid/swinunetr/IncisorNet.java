package cuspid.swinunetr;

import cuspid.networks.Unet3d;
import cuspid.networks.volume.PointwiseConv;
import cuspid.nn.Layer;
import cuspid.nn.Module;
import cuspid.nn.Sequential;

/** The segmentation network, with unprefixed parameter names, and a small localisation network. */
final class IncisorNet extends Module {
  /** The locator's voxel size, in millimetres. */
  static final double LOCATOR_SPACING = 1.6;

  /** Each dimension of the locator's input is a multiple of this. */
  static final int LOCATOR_STRIDE = 4;

  final Layer segmentationNetwork;
  final Layer locator;

  IncisorNet(SegmenterConfig config) {
    segmentationNetwork = inlineChild(config.createSegmentationNetwork());
    locator =
        config.hasLocator()
            ? child(
                "locator",
                new Sequential(
                    new Unet3d(1, 8, 16, 32), PointwiseConv.createSegmentationHead(8, 2)))
            : new Sequential();
  }
}
