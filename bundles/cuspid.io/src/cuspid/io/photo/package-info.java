/** Reads photographs and their label tables. */
@NullMarked
package cuspid.io.photo;

import org.jspecify.annotations.NullMarked;
