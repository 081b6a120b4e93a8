package cuspid.dataset;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuspid.data.CuspidException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.function.Executable;

/** Test files and assertions of this bundle, whose tests cannot see another bundle's. */
public final class DatasetFixtures {
  private DatasetFixtures() {}

  /** Returns a path in the shared data, or skips the test if that is absent. */
  public static Path getSharedFile(String name) {
    Path data = Path.of(System.getProperty("cuspid.shared", "shared"), "data");
    assumeTrue(Files.isDirectory(data), "the shared data directory " + data + " is absent");
    return data.resolve(name);
  }

  public static Path writeFile(Path directory, String name, String text) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  public static void assertRefused(Executable action, String... expectedParts) {
    String message = assertThrows(CuspidException.class, action).getMessage();
    for (String part : expectedParts) {
      assertTrue(message.contains(part), message);
    }
  }
}
