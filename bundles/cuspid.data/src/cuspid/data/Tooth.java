package cuspid.data;

/**
 * One labelled crown.
 *
 * @param confidence from 0 to 1; 1 for reference labels
 * @param centre the centroid of its surface, in the file's coordinates
 * @param area in the file's units, squared
 */
public record Tooth(int fdi, double confidence, Vec3 centre, double area) {}
