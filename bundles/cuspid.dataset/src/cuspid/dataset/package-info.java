/** Finds cases, patients and labels in directories and tables. */
@NullMarked
package cuspid.dataset;

import org.jspecify.annotations.NullMarked;
