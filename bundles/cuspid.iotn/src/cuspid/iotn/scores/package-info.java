/** Evaluates predictions of the aesthetic component. */
@NullMarked
package cuspid.iotn.scores;

import org.jspecify.annotations.NullMarked;
