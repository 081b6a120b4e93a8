package cuspid.api.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.Jaw;
import cuspid.data.Model;
import cuspid.data.ModelCard;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SharedResourcesTest {
  private final SharedResources resources = new SharedResources();

  private record Options(String name, List<Integer> widths, Optional<Path> file) {}

  @Test
  void eachFactoryExpressionHasItsOwnObject() {
    assertEquals("first", resources.getOrCreate(String.class, () -> "first"));
    assertEquals("second", resources.getOrCreate(String.class, () -> "second"));
  }

  @Test
  void eachCapturedSettingValueHasItsOwnObject() {
    assertSame(share(1), share(1));
    assertNotSame(share(1), share(2));
    assertNotSame(share(Jaw.UPPER), share(Jaw.LOWER));
    assertSame(share(createOptions(8)), share(createOptions(8)));
    assertNotSame(share(createOptions(8)), share(createOptions(16)));
  }

  @Test
  void aCapturedModelIsComparedByContent() {
    assertSame(share(createModel(1)), share(createModel(1)));
    assertNotSame(share(createModel(1)), share(createModel(2)));
  }

  @Test
  void otherCapturedObjectsDoNotMultiplyTheResource() {
    assertSame(share(new Object()), share(new Object()));
    assertSame(share(List.of(new float[1])), share(List.of(new float[2])));
  }

  @Test
  void anExplicitKeyReplacesTheFactoryIdentity() {
    assertEquals("first", resources.getOrCreate("a", String.class, () -> "first"));
    assertEquals("first", resources.getOrCreate("a", String.class, () -> "second"));
    assertEquals("third", resources.getOrCreate("b", String.class, () -> "third"));
  }

  @Test
  void aFactoryMayRequestAnotherResource() {
    assertEquals(
        "inner outer",
        resources.getOrCreate(
            String.class, () -> resources.getOrCreate(String.class, () -> "inner") + " outer"));
  }

  @Test
  void aFailureToCloseIsReportedAndTheRestAreClosedOnce() {
    var closeCount = new AtomicInteger();
    AutoCloseable failing =
        () -> {
          throw new IOException("busy");
        };
    resources.getOrCreate(AutoCloseable.class, () -> failing);
    resources.getOrCreate(AutoCloseable.class, () -> closeCount::incrementAndGet);
    List<String> errors = resources.closeAll();
    assertEquals(1, errors.size());
    assertTrue(errors.getFirst().endsWith("busy"), errors.getFirst());
    assertEquals(List.of(), resources.closeAll());
    assertEquals(1, closeCount.get());
  }

  private Object[] share(Object capturedValue) {
    return resources.getOrCreate(Object[].class, () -> new Object[] {capturedValue});
  }

  private static Options createOptions(int width) {
    return new Options("net", List.of(width), Optional.of(Path.of("a")));
  }

  private static Model createModel(int weight) {
    var training = new ModelCard.Training("none", true, List.of());
    var card =
        new ModelCard(1, "test", "one", Map.of(), "number", List.of(), training, "", Map.of(), "");
    return new Model("model", card, new byte[] {(byte) weight});
  }
}
