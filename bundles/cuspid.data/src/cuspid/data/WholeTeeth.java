package cuspid.data;

import java.util.List;

/**
 * The teeth of one file, sorted by FDI number.
 *
 * @param file as the user named it
 */
public record WholeTeeth(String file, List<WholeTooth> teeth) {}
