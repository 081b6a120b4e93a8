package cuspid.nn.training;

import cuspid.api.Checked;
import cuspid.api.Problem;
import cuspid.api.Setting;
import cuspid.data.Model;
import cuspid.nn.DeviceSettings;
import java.util.List;
import java.util.Optional;

/** The hyperparameters and model card fields that every training node has. */
public record TrainingSettings(
    @Setting(value = "50", min = 1, help = "Maximum number of epochs") int epochs,
    @Setting(value = "1", min = 1, help = "Number of passes over each case in an epoch") int passes,
    @Setting(value = "4", min = 1, unit = "cases", help = "Batch size") int batch,
    @Setting(value = "adamw", help = "The optimiser") Adam.OptimizerType optimizer,
    @Setting(value = "0.003", min = 0, max = 1, help = "Peak learning rate") double learningRate,
    @Setting(
            value = "0.05",
            min = 0,
            max = 1,
            help = "Weight decay; not applied to biases and normalisation scales")
        double weightDecay,
    @Setting(value = "cosine", help = "Learning rate schedule") LearningRateSchedule schedule,
    @Setting(
            value = "0.03",
            min = 0,
            max = 1,
            help = "Fraction of steps used for learning rate warm-up")
        double warmUp,
    @Setting(
            value = "0",
            min = 0,
            unit = "epochs",
            help = "Early stopping: epochs without a lower validation loss; 0 disables it")
        int patience,
    @Setting(value = "true", help = "Apply random data augmentation") boolean augment,
    @Setting(value = "5", min = 2, help = "Number of cross-validation folds, split by patient")
        int folds,
    @Setting(value = "1", min = 1, help = "The validation fold; sweep it to cross-validate")
        int fold,
    @Setting(value = "0", help = "Seeds the split, the weight initialisation and the augmentation")
        long seed,
    @Setting(help = "A model to fine-tune, instead of random initialisation") Optional<Model> start,
    @Setting(
            value = "not stated",
            help = "For the model card: the training data, with its attribution")
        String data,
    @Setting(help = "For the model card: excluded patients and inputs") List<String> excludes,
    @Setting(value = "For research and teaching.", help = "For the model card: the terms of use")
        String terms,
    DeviceSettings on)
    implements Checked {

  @Override
  public List<Problem> check() {
    return fold <= folds
        ? List.of()
        : List.of(new Problem("fold", "there is no fold " + fold, "choose one from 1 to " + folds));
  }
}
