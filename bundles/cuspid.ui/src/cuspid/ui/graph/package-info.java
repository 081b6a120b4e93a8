/** The graph editor and its palette. */
@NullMarked
package cuspid.ui.graph;

import org.jspecify.annotations.NullMarked;
