package cuspid.occlusion;

import cuspid.data.BiteTrait;
import cuspid.data.ClinicalValue;
import cuspid.data.Landmarks;
import cuspid.dental.bite.OcclusionClassifier;
import cuspid.dental.bite.StudyModelAnalysis;
import java.util.List;
import java.util.Map;

/**
 * The complete analysis of one bite.
 *
 * @param landmarks in the files' coordinate axes, in millimetres
 * @param borderline the classes near a threshold, each with its margin in millimetres
 * @param notes the reasons for excluded teeth and unavailable measurements
 */
public record BiteAnalysis(
    Landmarks landmarks,
    StudyModelAnalysis studyModel,
    OcclusionClassifier.ClassThresholds thresholds,
    Map<BiteTrait, Double> borderline,
    List<String> notes)
    implements ClinicalValue {}
