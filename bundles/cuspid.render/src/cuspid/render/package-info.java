/** Headless software rendering of meshes and labels, without a GPU or installed fonts. */
@NullMarked
package cuspid.render;

import org.jspecify.annotations.NullMarked;
