package cuspid.engine.cluster;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SlurmClientTest {
  @Test
  void variablesThatWouldHideTheJobsAreRefused() {
    Map.of("SBATCH_CLUSTERS", "gpu", "SLURM_CLUSTERS", "cpu,gpu")
        .forEach((variable, value) -> {
          String message =
              assertThrows(
                      CuspidException.class,
                      () -> SlurmClient.requireOneCluster(Map.of(variable, value)))
                  .getMessage();
          assertTrue(message.startsWith(variable + " is " + value), message);
        });
    assertDoesNotThrow(() ->
        SlurmClient.requireOneCluster(Map.of("SBATCH_CLUSTERS", "gpu", "SLURM_CLUSTERS", "gpu")));
  }
}
