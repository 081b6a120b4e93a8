package cuspid.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Simulates the error that Windows reports while a target is open. */
class AtomicMoveRetryTest {
  private static final Path TARGET = Path.of("teeth.csv");

  private int attemptCount;

  @Test
  void aMoveIsRetriedUntilTheTargetIsClosed() throws IOException {
    AtomicFiles.retryMove(this::failTwice, TARGET, 2);
    assertEquals(3, attemptCount);
  }

  @Test
  void aTargetThatStaysOpenIsNamed() {
    assertEquals(
        "teeth.csv cannot be replaced: close the program that has it open, and try again",
        assertThrows(IOException.class, () -> AtomicFiles.retryMove(this::failTwice, TARGET, 1))
            .getMessage());
  }

  @Test
  void otherErrorsAreNotRetried() {
    AtomicFiles.FileMove move =
        () -> {
          throw new NoSuchFileException("attempt " + ++attemptCount);
        };
    assertThrows(NoSuchFileException.class, () -> AtomicFiles.retryMove(move, TARGET, 2));
    assertEquals(1, attemptCount);
  }

  private void failTwice() throws IOException {
    if (++attemptCount <= 2) {
      throw new AccessDeniedException(TARGET.toString());
    }
  }
}
