package cuspid.nn.training;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import cuspid.data.CuspidException;
import cuspid.data.Sha256;
import cuspid.io.AtomicFiles;
import cuspid.nn.Safetensors;
import cuspid.nn.TensorData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The training state after an epoch, from which training resumes deterministically.
 *
 * @param bestWeights the weights of the epoch with the lowest validation loss
 */
record TrainingCheckpoint(
    List<Trainer.EpochLoss> epochs,
    Map<String, TensorData> networkWeights,
    Map<String, TensorData> optimizerState,
    Map<String, TensorData> bestWeights) {
  private static final String BEST_PREFIX = "best.";

  /**
   * Reads {@code file}, or returns empty if it does not exist.
   *
   * @throws CuspidException if it is corrupt, as restarting would discard the training so far
   */
  static Optional<TrainingCheckpoint> read(Path file) throws IOException {
    if (!Files.exists(file)) {
      return Optional.empty();
    }
    try {
      Safetensors saved = Safetensors.read(Files.readAllBytes(file));
      Map<String, TensorData> allTensors = saved.tensors();
      String epochsJson = saved.metadata().getOrDefault("epochs", "");
      if (!computeHash(allTensors, epochsJson).equals(saved.metadata().get("hash"))) {
        throw new CuspidException("its SHA-256 does not match its content");
      }
      Map<String, TensorData> bestTensors = new LinkedHashMap<>();
      allTensors.forEach((name, weights) -> {
        if (name.startsWith(BEST_PREFIX)) {
          bestTensors.put(name.substring(BEST_PREFIX.length()), weights);
        }
      });
      var epochs = new Gson().fromJson(epochsJson, Trainer.EpochLoss[].class);
      return Optional.of(
          new TrainingCheckpoint(List.of(epochs), allTensors, allTensors, bestTensors));
    } catch (CuspidException | JsonParseException e) {
      throw new CuspidException(
          "checkpoint %s is corrupt (%s): restore it, or delete it to train from epoch 1"
              .formatted(file, e.getMessage()),
          e);
    }
  }

  void write(Path file) throws IOException {
    Map<String, TensorData> allTensors = new LinkedHashMap<>(networkWeights);
    allTensors.putAll(optimizerState);
    bestWeights.forEach((name, weights) -> allTensors.put(BEST_PREFIX + name, weights));
    String epochsJson = new Gson().toJson(epochs);
    var metadata = Map.of("epochs", epochsJson, "hash", computeHash(allTensors, epochsJson));
    AtomicFiles.writeAtomically(
        file, out -> out.write(new Safetensors(allTensors, metadata).toBytes()));
  }

  private static String computeHash(Map<String, TensorData> tensors, String epochsJson) {
    return Sha256.of(new Safetensors(tensors, Map.of("epochs", epochsJson)).toBytes());
  }
}
