package cuspid.nn.internal;

import ai.djl.engine.Engine;
import ai.djl.util.Utils;
import cuspid.data.CuspidException;

/** Loads DJL's engines in offline mode. It must be initialised before any DJL class. */
public final class DjlEngineLoader {
  static {
    // By default DJL queries a cloud metadata endpoint and sends telemetry.
    System.setProperty("ai.djl.offline", "true");
    System.setProperty("OPT_OUT_TRACKING", "true");
    System.setProperty("ai.djl.default_engine", "PyTorch");
  }

  private DjlEngineLoader() {}

  /** Returns the engine called {@code name}, with its native libraries loaded. */
  public static Engine loadEngine(String name) {
    if (!Utils.isOfflineMode()) {
      throw new CuspidException(
          "the environment variable DJL_OFFLINE disables DJL's offline mode: unset it");
    }
    Thread thread = Thread.currentThread();
    ClassLoader previousLoader = thread.getContextClassLoader();
    // DJL finds its engines and native libraries through the context class loader.
    thread.setContextClassLoader(Utils.class.getClassLoader());
    try {
      return Engine.getEngine(name);
    } catch (RuntimeException | LinkageError e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new CuspidException(
          "the " + name + " engine failed to start: " + cause.getMessage(), e);
    } finally {
      thread.setContextClassLoader(previousLoader);
    }
  }
}
