package cuspid.io;

import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.io.SimulationEvidence.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulationEvidenceTest {
  /** The SHA-256 of "abc", from FIPS 180-2. */
  private static final String HASH =
      "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

  private static final String RUN_RECORD =
      "{\"nodes\": [{\"use\": \"%s\", \"results\": [{}, {\"files\": {\"a.ply\": \""
          + HASH
          + "\"}}]}]}";

  @TempDir Path directory;

  @Test
  void aMarkerVerifiesOnlyTheContentThatItLists() throws IOException {
    Path scan = writeFile("a/b/scan.ply", "abc");
    assertEquals(Status.UNMARKED, SimulationEvidence.getStatus(scan));
    writeFile("SIMULATED.txt", "");
    assertEquals(Status.UNVERIFIED, SimulationEvidence.getStatus(scan));
    writeFile("SIMULATED.txt", "Phantoms\n" + HASH + "  renamed.ply\n");
    assertEquals(Status.VERIFIED, SimulationEvidence.getStatus(scan));
    assertEquals(Status.VERIFIED, SimulationEvidence.getStatus(scan.getParent()));
    writeFile("a/b/scan.ply", "a real scan");
    assertEquals(Status.UNVERIFIED, SimulationEvidence.getStatus(scan));
    assertEquals(Status.UNVERIFIED, SimulationEvidence.getStatus(scan.getParent()));
  }

  @Test
  void aRunRecordVerifiesOnlyTheFilesOfTheSimulator() throws IOException {
    Path scan = writeFile("a.ply", "abc");
    writeFile("SIMULATED.txt", "");
    for (String json : new String[] {RUN_RECORD.formatted("write.mesh"), "{\"nodes\": 1}", "{"}) {
      writeFile("run.json", json);
      assertEquals(Status.UNVERIFIED, SimulationEvidence.getStatus(scan), json);
    }
    writeFile("run.json", RUN_RECORD.formatted("simulate.write"));
    assertEquals(Status.VERIFIED, SimulationEvidence.getStatus(scan));
  }

  @Test
  void aLedgerVerifiesOnlyTheFilesOfVirtualPatients() throws IOException {
    Path scan = writeFile("a.ply", "abc");
    writeFile("SIMULATED.txt", "");
    String line = "\n1 a.ply " + HASH + " records+for+case+%s 1081b9e5 .";
    writeFile(".cuspid-run/ledger", line.formatted("p01"));
    assertEquals(Status.UNVERIFIED, SimulationEvidence.getStatus(scan));
    writeFile(".cuspid-run/ledger", line.formatted("virtual-1-001"));
    assertEquals(Status.VERIFIED, SimulationEvidence.getStatus(scan));
  }

  private Path writeFile(String name, String text) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
