/** Classifies a bite from rendered views, with one backbone and a head for each trait. */
@NullMarked
package cuspid.multihead;

import org.jspecify.annotations.NullMarked;
