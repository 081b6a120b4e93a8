/** The network that grades the aesthetic component from a frontal photograph. */
@NullMarked
package cuspid.iotn.aesthetic;

import org.jspecify.annotations.NullMarked;
