package cuspid.evaluate;

/**
 * The scores of one algorithm on one reference tooth.
 *
 * @param annotator the annotator of the reference segmentation
 * @param area of the reference segmentation, in square millimetres
 * @param predictedFdi the number of the crown that detected the tooth, or the gingiva label
 */
record ToothScore(
    int fdi,
    String annotator,
    double area,
    double dice,
    double numberAgnosticDice,
    double voxelDice,
    SurfaceDistance distance,
    int predictedFdi,
    ToothMatching.MatchOutcome outcome) {}
