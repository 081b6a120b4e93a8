/** A virtual patient's teeth and gingiva, as signed distance fields: x right, y anterior, z up. */
@NullMarked
package cuspid.simulate.anatomy;

import org.jspecify.annotations.NullMarked;
