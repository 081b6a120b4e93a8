/** Tooth numbering, and the post-processing, transfer and editing of labels. */
@NullMarked
package cuspid.dental.labels;

import org.jspecify.annotations.NullMarked;
