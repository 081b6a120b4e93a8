/** Binary data types shared by the mesh and volume readers. This package is not exported. */
@NullMarked
package cuspid.io.binary;

import org.jspecify.annotations.NullMarked;
