package cuspid.data;

/** The horizontal overlap of the incisors; negative for a reverse overjet. */
public record Overjet(double millimetres) {}
