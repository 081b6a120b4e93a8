package cuspid.simulate;

import cuspid.api.Setting;
import cuspid.simulate.imaging.VirtualScanner;

/** Scan settings for virtual patients. */
record ScanSettings(
    @Setting(
            help = "The approximate mesh edge length; 0.3 gives about 150,000 faces",
            value = "0.3",
            unit = "mm",
            min = 0.08,
            max = 1.2)
        double resolution,
    @Setting(help = "Whether the scans are closed casts with a base", value = "false")
        boolean base) {

  VirtualScanner createScanner() {
    return new VirtualScanner(resolution, base);
  }
}
