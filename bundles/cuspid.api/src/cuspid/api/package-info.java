/** The contract between nodes and the engine. Nodes are contributed to {@code cuspid.api.nodes}. */
@NullMarked
package cuspid.api;

import org.jspecify.annotations.NullMarked;
