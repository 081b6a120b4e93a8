package cuspid.prepare;

import cuspid.api.CaseContext;
import cuspid.api.Output;
import cuspid.data.CuspidException;
import java.util.function.Supplier;

/** Sets the optional output ports of source nodes. */
final class OptionalOutputs {
  private OptionalOutputs() {}

  /**
   * If {@code supplier} fails, only the nodes that depend on {@code port} fail: a scan with invalid
   * labels can still be segmented.
   */
  static <T> void putOrWithhold(Output<T> port, Supplier<T> supplier, CaseContext context) {
    if (context.isOutputRequired(port)) {
      try {
        context.put(port, supplier.get());
      } catch (CuspidException e) {
        context.withhold(port, String.valueOf(e.getMessage()));
      }
    }
  }
}
