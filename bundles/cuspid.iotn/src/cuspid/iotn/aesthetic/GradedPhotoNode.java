package cuspid.iotn.aesthetic;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.AestheticGrade;
import cuspid.data.CuspidException;
import cuspid.data.Overjet;
import cuspid.data.Photo;
import java.util.Optional;

/** Downscales each graded photograph once, so that it is not decoded again in every epoch. */
public final class GradedPhotoNode implements CaseNode<GradedPhotoNode.Settings> {
  static final Input<AestheticGrade> GRADE = Input.of("grade", AestheticGrade.class);
  static final Output<GradedPhoto> EXAMPLE = Output.of("example", GradedPhoto.class);
  static final Output<Photo> PHOTO = Output.of("photo", Photo.class);
  static final Output<Overjet> OVERJET = Output.of("overjet", Overjet.class);

  record Settings(
      @Setting(
              value = "256",
              min = 32,
              max = 2048,
              unit = "pixels",
              help = "The longer side after downscaling; at least the width of iotn.train")
          int size) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "iotn.examples",
            Settings.class,
            "Downscales graded photographs for training and evaluation")
        .in(AestheticGradingNode.PHOTO, GRADE, AestheticGradingNode.OVERJET)
        .out(EXAMPLE, PHOTO, OVERJET);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    AestheticGrade grade = context.get(GRADE);
    if (!grade.isExact()) {
      throw new CuspidException("a reference must be a single grade, not " + grade.getLabel());
    }
    Photo photo = context.get(AestheticGradingNode.PHOTO);
    Photo downscaled = PhotoTransforms.downscaleToFit(photo, settings.size());
    Optional<Overjet> overjet = context.find(AestheticGradingNode.OVERJET);
    context.put(
        EXAMPLE, new GradedPhoto(downscaled, photo.contentHash(), grade, overjet.orElse(null)));
    context.put(PHOTO, downscaled);
    overjet.ifPresent(value -> context.put(OVERJET, value));
  }
}
