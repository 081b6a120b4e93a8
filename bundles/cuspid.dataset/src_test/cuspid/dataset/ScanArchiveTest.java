package cuspid.dataset;

import static cuspid.dataset.DatasetFixtures.writeFile;
import static org.junit.jupiter.api.Assertions.assertEquals;

import cuspid.data.Jaw;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanArchiveTest {
  @TempDir Path directory;

  @Test
  void eachJawOfAnExportIsACase() throws IOException {
    writeExport("p1.zip");
    writeExport("p2.zip");
    ScanCohort cohort = ScanCohort.discover(List.of(directory));
    assertEquals(
        List.of(
            "p1_LowerJawScan p1", "p1_UpperJawScan p1", "p2_LowerJawScan p2", "p2_UpperJawScan p2"),
        cohort.entries().stream()
            .map(e -> e.subject().id() + " " + e.subject().patient())
            .toList());
    assertEquals(
        List.of("p1", "p2"),
        ScanPairMatcher.matchPairs(cohort).stream().map(pair -> pair.subject().id()).toList());
  }

  @Test
  void oneExportGivesBothJawsOfABite() throws IOException {
    Path zip = writeExport("p1.zip");
    ScanCohort.ScanEntry lower = ScanPairMatcher.createPair(zip, zip).getScan(Jaw.LOWER);
    assertEquals(Jaw.LOWER, lower.readScanFile().getScan().namedJaw());
    assertEquals(List.of(zip), lower.getFiles());
  }

  @Test
  void extractedCopiesAreNotCountedTwice() throws IOException {
    writeExport("p1.zip");
    for (String name :
        List.of(
            "p1/LowerJawScan.obj", "p1/UpperJawScan.obj", "a.stl", "a.stl.gz", "b_upper.ply.gz")) {
      writeFile(directory, name, "");
    }
    assertEquals(
        List.of("a", "b_upper", "LowerJawScan", "UpperJawScan"),
        ScanCohort.discover(List.of(directory)).entries().stream()
            .map(e -> e.subject().id())
            .toList());
  }

  private Path writeExport(String name) throws IOException {
    try (FileSystem zip =
        FileSystems.newFileSystem(directory.resolve(name), Map.of("create", "true"))) {
      for (String entry :
          List.of("UpperJawScan.obj", "UpperJawScan.stl", "LowerJawScan.obj", "BiteScan.obj")) {
        Files.writeString(zip.getPath(entry), "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n");
      }
    }
    return directory.resolve(name);
  }
}
