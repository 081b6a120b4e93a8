package cuspid.product;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import javax.imageio.ImageIO;

/** A minimal study with real training, written to study.yaml: a grader of twelve noise images. */
final class GradingStudyFixture {
  private GradingStudyFixture() {}

  static void writeStudy(Path directory, String trainingSettings)
      throws IOException, NoSuchAlgorithmException {
    Path photos = Files.createDirectory(directory.resolve("photos"));
    var marker = new StringBuilder("Noise\n");
    var table = new StringBuilder("case,ac,overjet_mm\n");
    var random = new Random(1);
    for (int i = 0; i < 12; i++) {
      var image = new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB);
      image.setRGB(0, 0, 8, 8, random.ints(64).toArray(), 0, 8);
      String name = i == 0 ? "=1+1 <img src=x>" : "p" + i;
      ImageIO.write(image, "png", photos.resolve(name + ".png").toFile());
      marker.append(ProductRunner.computeSha256(photos.resolve(name + ".png"))).append("\n");
      table.append(name + "," + (1 + i % 10) + ",3\n");
    }
    Files.writeString(photos.resolve("SIMULATED.txt"), marker);
    Files.writeString(directory.resolve("grades.csv"), table);
    Files.writeString(
        directory.resolve("study.yaml"),
        """
        format: 1
        nodes:
          photos:   {use: read.photos, files: photos, table: grades.csv}
          examples: {use: iotn.examples, in: {photo: photos, grade: photos.grade, overjet: photos.overjet}, size: 64}
          grader:   {use: iotn.train, in: {examples: examples}, backbone: compact, width: 64, height: 48, folds: 3, %s}
          network:  {use: iotn.grade, in: {photo: examples.photo, overjet: examples.overjet, model: grader}}
          scores:   {use: iotn.evaluate, in: {reference: examples, candidates: [network]}, allow_training_cases: true}
          report:   {use: report.html, in: {scores: scores}}
        """
            .formatted(trainingSettings));
  }

  /** Returns a hash of each result file in {@code outputDirectory}. */
  static Map<String, Integer> hashResults(Path outputDirectory)
      throws IOException, NoSuchAlgorithmException {
    Map<String, Integer> hashes = new TreeMap<>();
    try (var paths = Files.walk(outputDirectory)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        String name = outputDirectory.relativize(file).toString();
        if (!name.startsWith(".cuspid-run") && !name.equals("run.json")) {
          hashes.put(name, Arrays.hashCode(Files.readAllBytes(file)));
        }
      }
    }
    return hashes;
  }
}
