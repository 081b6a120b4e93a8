/**
 * The command-line interface: argument parsing and output. Execution is delegated to the engine.
 */
@NullMarked
package cuspid.cli;

import org.jspecify.annotations.NullMarked;
