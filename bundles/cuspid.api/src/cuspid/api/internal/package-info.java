/** The node context implementation that the engine and the test kit share. Not plug-in API. */
@NullMarked
package cuspid.api.internal;

import org.jspecify.annotations.NullMarked;
