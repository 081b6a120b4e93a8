/** The installed nodes, subgraphs, settings, templates, shortcuts and models. */
@NullMarked
package cuspid.engine.catalogue;

import org.jspecify.annotations.NullMarked;
