/** 3D scan viewers and label correction. */
@NullMarked
package cuspid.ui.viewer.mesh;

import org.jspecify.annotations.NullMarked;
