package cuspid.unet;

import java.util.function.Supplier;

/** The available segmentation architectures. */
enum UnetPreset {
  COMPACT("unet3d-compact", CompactUnet::new),
  PAPER("unet3d-resnet34", PaperUnet::new);

  private final String architecture;
  private final Supplier<CrownSegmentationNetwork> factory;

  UnetPreset(String architecture, Supplier<CrownSegmentationNetwork> factory) {
    this.architecture = architecture;
    this.factory = factory;
  }

  String getArchitecture() {
    return architecture;
  }

  CrownSegmentationNetwork createNetwork() {
    return factory.get();
  }
}
