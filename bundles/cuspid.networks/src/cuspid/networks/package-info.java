/** Networks and training code that several methods share. */
@NullMarked
package cuspid.networks;

import org.jspecify.annotations.NullMarked;
