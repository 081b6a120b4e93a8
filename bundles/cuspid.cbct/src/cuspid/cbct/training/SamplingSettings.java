package cuspid.cbct.training;

import cuspid.api.Setting;

/** How training patches are drawn from label maps and from labelled volumes. */
record SamplingSettings(
    @Setting(
            value = "0.25",
            min = 0,
            max = 1,
            help = "The fraction of patches from the wired volumes; the others are synthetic")
        double realFraction,
    @Setting(
            value = "0.5",
            min = 0,
            max = 1,
            help = "The fraction of synthetic patches whose background is a wired volume")
        double backgroundFraction,
    @Setting(
            value = "0.8",
            min = 0,
            max = 1,
            help = "In predicted labels, a tooth whose detection is less confident is not a target")
        double minConfidence) {}
