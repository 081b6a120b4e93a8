package cuspid.api;

/** The settings of a node that has none. */
public record NoSettings() {}
