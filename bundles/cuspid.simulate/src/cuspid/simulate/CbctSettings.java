package cuspid.simulate;

import cuspid.api.Setting;
import java.util.Optional;

/** CBCT acquisition settings for virtual patients. */
record CbctSettings(
    @Setting(help = "The voxel size; sampled if not set", unit = "mm", min = 0.2, max = 0.5)
        Optional<Double> voxel,
    @Setting(
            help = "The approximate root resorption of each incisor by T1; sampled if not set",
            unit = "mm",
            min = 0,
            max = 6)
        Optional<Double> rootLoss) {}
