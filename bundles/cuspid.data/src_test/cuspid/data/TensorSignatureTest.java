package cuspid.data;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class TensorSignatureTest {
  private static final TensorSignature SIGNATURE =
      new TensorSignature(
          List.of(new TensorSpec("points", "NCP", Arrays.asList(1, 6, null))),
          List.of(new TensorSpec("logits", "NCP", Arrays.asList(1, 17, null))));

  @Test
  void onlyDynamicAxesAcceptAnySize() {
    SIGNATURE.requireInput("points", 1, 6, 12_345);
    assertRejected(
        () -> SIGNATURE.requireInput("points", 1, 3, 10),
        "[1, 3, 10], but the model card specifies [N=1, C=6, P=?]");
    assertRejected(() -> SIGNATURE.requireOutput("logits", 1, 17), "[1, 17]");
    assertRejected(() -> SIGNATURE.requireOutput("points", 1, 6, 1), "no output tensor 'points'");
  }

  @Test
  void theLayoutMustNameEachAxisOnce() {
    assertRejected(() -> new TensorSpec("x", "NC", List.of(1, 2, 3)), "layout 'NC'");
    assertRejected(() -> new TensorSpec("x", "NN", List.of(1, 2)), "layout 'NN'");
    assertRejected(() -> new TensorSpec("x", "NC", List.of(-1, 2)), "positive sizes or null");
  }

  private static void assertRejected(Executable action, String expectedText) {
    String message = assertThrows(CuspidException.class, action).getMessage();
    assertTrue(message.contains(expectedText), message);
  }
}
