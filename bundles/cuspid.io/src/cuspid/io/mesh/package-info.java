/** Reads and writes surface meshes. */
@NullMarked
package cuspid.io.mesh;

import org.jspecify.annotations.NullMarked;
