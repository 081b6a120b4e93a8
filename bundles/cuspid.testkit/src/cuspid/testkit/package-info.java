/**
 * Support for a plug-in's unit tests. It requires neither OSGi, the engine nor a test framework.
 */
@NullMarked
package cuspid.testkit;

import org.jspecify.annotations.NullMarked;
