package cuspid.iotn.aesthetic;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.data.AestheticGrade;
import cuspid.data.BiteMeasures;
import cuspid.data.CuspidException;
import cuspid.data.Overjet;

/**
 * A synthetic grade for virtual patients, so that students can train the network without clinical
 * data.
 */
public final class SyntheticGradeNode implements CaseNode<NoSettings> {
  static final Input<BiteMeasures> MEASURES = Input.of("measures", BiteMeasures.class);

  /** The node's summary, which reports include. */
  private static final String RULE =
      "Grades virtual patients by a synthetic, non-clinical rule: 1, plus 1 for each"
          + " millimetre by which the overjet deviates from 3 mm, plus 1.5 for each by which the overbite"
          + " deviates from 2 mm, rounded, and at most 10";

  @Override
  public NodeSpec<NoSettings> spec() {
    return NodeSpec.of("iotn.teaching_rule", NoSettings.class, RULE)
        .in(MEASURES)
        .out(AestheticGradingNode.GRADE, GradedPhotoNode.OVERJET);
  }

  @Override
  public void run(NoSettings settings, CaseContext context) {
    if (!context.subject().isSimulated()) {
      throw new CuspidException("the teaching rule is for virtual patients only");
    }
    BiteMeasures bite = context.get(MEASURES);
    Double overjet = bite.overjet();
    Double overbite = bite.overbite();
    if (overjet == null || overbite == null) {
      throw new CuspidException("the teaching rule needs an overjet and an overbite");
    }
    context.put(AestheticGradingNode.GRADE, computeGrade(overjet, overbite));
    context.put(GradedPhotoNode.OVERJET, new Overjet(overjet));
  }

  static AestheticGrade computeGrade(double overjet, double overbite) {
    long score = Math.round(1 + Math.abs(overjet - 3) + 1.5 * Math.abs(overbite - 2));
    return AestheticGrade.of((int) Math.min(AestheticGrade.MAX_GRADE, score));
  }
}
