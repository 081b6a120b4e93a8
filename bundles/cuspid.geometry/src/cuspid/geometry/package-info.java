/** Domain-independent algorithms on meshes and voxel grids. */
@NullMarked
package cuspid.geometry;

import org.jspecify.annotations.NullMarked;
