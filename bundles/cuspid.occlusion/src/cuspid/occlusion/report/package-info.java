/** Reports a measured bite as tables and annotated figures. */
@NullMarked
package cuspid.occlusion.report;

import org.jspecify.annotations.NullMarked;
