/** Measures the length of whole teeth, and root resorption between two time points. */
@NullMarked
package cuspid.toothlm;

import org.jspecify.annotations.NullMarked;
