package cuspid.io.mesh;

import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Reads one mesh format. A plug-in contributes further ones to {@code cuspid.io.readers}, as {@code
 * <mesh extension="off" class="..."/>}.
 */
@FunctionalInterface
public interface MeshReader {
  /**
   * Parses a whole file, preserving vertex and face order. Error messages need not include the file
   * path, and the caller validates the indices and coordinates of the result.
   */
  MeshFile read(ByteBuffer content) throws IOException;
}
