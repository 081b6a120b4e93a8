/** The dental health component, from manually entered measurements or from a measured bite. */
@NullMarked
package cuspid.iotn.health;

import org.jspecify.annotations.NullMarked;
