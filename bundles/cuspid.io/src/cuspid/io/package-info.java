/** Table and model file I/O, and utilities shared by all readers. */
@NullMarked
package cuspid.io;

import org.jspecify.annotations.NullMarked;
