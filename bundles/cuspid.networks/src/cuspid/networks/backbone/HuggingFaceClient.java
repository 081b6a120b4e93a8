package cuspid.networks.backbone;

import cuspid.api.Home;
import cuspid.data.CuspidException;
import cuspid.data.Sha256;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Downloads weights from a Hugging Face hub. Nothing else in Cuspid opens a network connection.
 *
 * @param environment the variables that select a proxy
 * @param partialDirectory holds unfinished downloads, which a later call resumes
 * @param timeout the longest time without a byte from the server
 */
public record HuggingFaceClient(
    String endpoint, Map<String, String> environment, Path partialDirectory, Duration timeout) {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(20);
  private static final Pattern SHA256_PATTERN = Pattern.compile("[0-9a-f]{64}");

  /** Returns a client for the mirror in {@code HF_ENDPOINT}, or else for the public hub. */
  public static HuggingFaceClient fromEnvironment() {
    String mirror = System.getenv().getOrDefault("HF_ENDPOINT", "");
    return new HuggingFaceClient(
        mirror.isBlank() ? "https://huggingface.co" : mirror.replaceFirst("/+$", ""),
        System.getenv(),
        Home.getDirectory().resolve("downloads"),
        DEFAULT_TIMEOUT);
  }

  public String getWeightsUrl(BackboneRegistry.BackboneDescriptor descriptor) {
    if (descriptor.repository().isEmpty()) {
      throw new CuspidException(
          "no pretrained weights are published for the backbone " + descriptor.id());
    }
    return endpoint + "/" + descriptor.repository() + "/resolve/main/model.safetensors";
  }

  /** Downloads the repository's weights and verifies their SHA-256. */
  public byte[] downloadWeights(BackboneRegistry.BackboneDescriptor descriptor) {
    String url = getWeightsUrl(descriptor);
    Path file = partialDirectory.resolve(descriptor.repository().replace('/', '_') + ".part");
    try {
      if (!url.matches("https?://.+")) {
        throw new CuspidException("HF_ENDPOINT must start with https:// or http://");
      }
      Files.createDirectories(partialDirectory);
      var download =
          new ResumableDownload(URI.create(url), file, new ProxySettings(environment), timeout);
      String entityTag = download.completeFile();
      byte[] content = Files.readAllBytes(file);
      Files.delete(file);
      String expected = descriptor.sha256().isEmpty() ? parseHash(entityTag) : descriptor.sha256();
      String actual = Sha256.of(content);
      if (!actual.equals(expected)) {
        throw new CuspidException("its SHA-256 is " + actual + ", expected " + expected);
      }
      return content;
    } catch (IOException | CuspidException | IllegalArgumentException e) {
      String remedy = Files.exists(file) ? "Repeat the command to resume, or use" : "Use";
      throw new CuspidException(
          "%s was not installed: %s. %s --file to install a local copy"
              .formatted(url, e.getMessage(), remedy),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CuspidException("the download was interrupted", e);
    }
  }

  private static String parseHash(String entityTag) {
    Matcher hash = SHA256_PATTERN.matcher(entityTag);
    if (!hash.find()) {
      throw new CuspidException("the server reported no hash to verify the file");
    }
    return hash.group();
  }
}
