/** Builds the report sections and formatted numbers that several methods share. */
@NullMarked
package cuspid.findings;

import org.jspecify.annotations.NullMarked;
