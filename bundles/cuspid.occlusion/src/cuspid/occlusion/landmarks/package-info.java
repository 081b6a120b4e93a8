/** Finds cusps, grooves, edges and contact points on segmented crowns, by geometry alone. */
@NullMarked
package cuspid.occlusion.landmarks;

import org.jspecify.annotations.NullMarked;
