package cuspid.api;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.Supplier;

/** The services that the engine provides to a running node. */
public interface Context {
  /**
   * Returns the node's name in the experiment, with its variant, such as {@code ours[margin=0.5]}.
   */
  String name();

  Progress progress();

  /** Returns the number of threads that this invocation should use. */
  int threads();

  <T> void put(Output<T> port, T value);

  /** Adds a message for the user. It is stored with the result and in the run record. */
  void note(String text);

  /**
   * Writes a file atomically in the run's output directory. The file remains if the node then
   * fails, and the node runs again if the file is deleted. Each variant has its own subdirectory.
   *
   * @param path relative, with forward slashes
   * @return the written file
   */
  Path write(String path, Content content) throws IOException;

  /**
   * Returns a private directory for this invocation. It survives a killed or cancelled run, so that
   * the work can resume, and is deleted once the node has finished, or has failed on a case.
   */
  Path getWorkDirectory() throws IOException;

  /**
   * Creates an expensive object, such as a loaded network, once for all cases of this node. If it
   * is {@link AutoCloseable}, it is closed when the run ends.
   *
   * <p>There is one object for each {@code factory} expression and each combination of the values
   * that it captures, as far as they have the types of settings (numbers, strings, enums, paths,
   * models, and lists and records of these). If the object depends on anything else, pass a key.
   */
  <T> T shared(Class<T> type, Supplier<T> factory);

  /** As {@link #shared(Class, Supplier)}, with one object for each distinct {@code key}. */
  default <T> T shared(Object key, Class<T> type, Supplier<T> factory) {
    return factory.get();
  }

  /** Writes a file's content to a stream. */
  @FunctionalInterface
  interface Content {
    void writeTo(OutputStream out) throws IOException;
  }
}
