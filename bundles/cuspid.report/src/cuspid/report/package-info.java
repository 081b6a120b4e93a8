/** Renders the findings of any study as one HTML page, independently of the method. */
@NullMarked
package cuspid.report;

import org.jspecify.annotations.NullMarked;
