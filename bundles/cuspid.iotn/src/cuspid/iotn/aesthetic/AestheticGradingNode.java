package cuspid.iotn.aesthetic;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.data.AestheticGrade;
import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.data.Overjet;
import cuspid.data.Photo;
import cuspid.data.PhotoView;
import cuspid.networks.image.SaliencyMap;
import cuspid.nn.ComputeConfig;
import cuspid.nn.DeviceSettings;
import java.util.List;
import java.util.Optional;

/** Predicts the aesthetic grade of a frontal photograph. */
public final class AestheticGradingNode implements CaseNode<AestheticGradingNode.Settings> {
  static final Input<Photo> PHOTO = Input.of("photo", Photo.class);
  static final Input<Overjet> OVERJET = Input.optional("overjet", Overjet.class);
  static final Output<AestheticGrade> GRADE = Output.of("grade", AestheticGrade.class);
  static final Output<SaliencyMap> SALIENCY = Output.of("evidence", SaliencyMap.class);

  private static final Input<Overjet> MEASURED_OVERJET = Input.optional("measured", Overjet.class);

  record Settings(
      @Setting(help = "A model from iotn.train; none is shipped") Model model,
      @Setting(
              min = -30,
              max = 30,
              unit = "mm",
              help = "The overjet to use if no table or bite provides it")
          Optional<Double> overjetMm,
      @Setting(
              value = "false",
              help =
                  "Allow a model trained on simulated data to predict on real photographs, for evaluation")
          boolean scoreOnly,
      DeviceSettings on) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "iotn.grade",
            Settings.class,
            "Grades the aesthetic component from a frontal photograph")
        .citing(AestheticGrader.CITATION)
        .in(PHOTO, OVERJET, MEASURED_OVERJET)
        .out(GRADE, SALIENCY);
  }

  @Override
  public List<Problem> check(Settings settings) {
    return Problem.fromValidation(
        () -> settings.model().requireTask(AestheticGrader.TASK),
        "model",
        "Train one with iotn.train.");
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    PhotoView view = context.get(PHOTO).view();
    if (view != null && view != PhotoView.FRONTAL) {
      throw new CuspidException(
          "the column 'view' says that the photograph is not the frontal intraoral view");
    }
    Model model = settings.model();
    ComputeConfig compute = settings.on().createComputeConfig(context);
    AestheticGrader grader =
        context.shared(AestheticGrader.class, () -> AestheticGrader.loadModel(model, compute));
    Overjet overjet =
        context
            .find(OVERJET)
            .or(() -> context.find(MEASURED_OVERJET))
            .or(() -> settings.overjetMm().map(Overjet::new))
            .orElse(null);
    AestheticGrader.GradePrediction prediction =
        grader.predictGrade(context.get(PHOTO), overjet, compute);
    context.put(GRADE, prediction.grade());
    context.put(SALIENCY, prediction.saliency());
  }
}
