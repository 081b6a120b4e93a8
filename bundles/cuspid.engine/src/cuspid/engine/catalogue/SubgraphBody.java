package cuspid.engine.catalogue;

import cuspid.engine.catalogue.NodeInstance.Endpoint;
import cuspid.model.ExperimentFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The resolved content of a subgraph.
 *
 * @param relativePath of its file, from the experiment's directory; empty for an installed subgraph
 * @param resultMember the member that produces the first output, or else the last member
 * @param inputs the members' input ports that each input port feeds
 * @param outputs the member's output port behind each output port
 * @param settings the member's setting behind each MEMBER.SETTING
 */
public record SubgraphBody(
    ExperimentFile file,
    Optional<String> relativePath,
    List<NodeInstance> members,
    NodeInstance resultMember,
    Map<String, List<Endpoint>> inputs,
    Map<String, Endpoint> outputs,
    Map<String, Endpoint> settings) {}
