package cuspid.engine.run;

import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import java.io.IOException;

/** Loads the value that a successful invocation set at the output port of {@code feed}. */
interface PortValueLoader {
  Object loadValue(InvocationOutcome outcome, UpstreamOutput feed) throws IOException;
}
