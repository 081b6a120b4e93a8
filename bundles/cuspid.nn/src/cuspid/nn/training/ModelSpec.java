package cuspid.nn.training;

import java.util.Map;

/** The fields of a {@link ModelCard} that describe the network itself. */
public record ModelSpec(
    String task, String architecture, Map<String, ?> parameters, String input) {}
