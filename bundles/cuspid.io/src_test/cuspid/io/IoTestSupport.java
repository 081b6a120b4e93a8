package cuspid.io;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import cuspid.data.CuspidException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.function.Executable;

/** Helpers shared by the tests of all readers. */
public final class IoTestSupport {
  private IoTestSupport() {}

  /** Resolves a file in the shared test data; skips the test if the data is absent. */
  public static Path getSharedFile(String name) {
    Path dataDirectory = Path.of(System.getProperty("cuspid.shared", "shared"), "data");
    assumeTrue(Files.isDirectory(dataDirectory), "the shared data is absent");
    return dataDirectory.resolve(name);
  }

  public static Path writeFile(Path directory, String name, String text) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  public static void assertRejected(Executable action, String... expectedSubstrings) {
    String message = assertThrows(CuspidException.class, action).getMessage();
    for (String substring : expectedSubstrings) {
      assertTrue(message.contains(substring), message);
    }
  }
}
