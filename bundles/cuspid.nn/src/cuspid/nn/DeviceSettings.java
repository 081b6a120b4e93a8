package cuspid.nn;

import cuspid.api.Checked;
import cuspid.api.Context;
import cuspid.api.Problem;
import cuspid.api.Setting;
import java.util.List;

/** The device setting of every node that runs a network. */
public record DeviceSettings(
    @Setting(
            value = "cpu",
            help = "Where the network runs: cpu, mps, or with a CUDA build of DJL cuda or cuda:N")
        String device)
    implements Checked {

  public ComputeConfig createComputeConfig(Context context) {
    return new ComputeConfig(device, context.threads());
  }

  @Override
  public List<Problem> check() {
    return ComputeConfig.isValidDevice(device)
        ? List.of()
        : List.of(
            new Problem(
                "device",
                "'" + device + "' is not a valid device",
                "use cpu, cuda, cuda:N or mps"));
  }
}
