package cuspid.networks.backbone;

import cuspid.data.CuspidException;
import cuspid.io.InputLimit;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;

/** Downloads a URL into a file, continuing after the bytes that the file already has. */
final class ResumableDownload {
  private static final int MAX_FAILURE_COUNT = 4;
  private static final int MAX_REDIRECT_COUNT = 10;
  private static final int HTTP_RANGE_NOT_SATISFIABLE = 416;
  private static final Set<Integer> REDIRECT_STATUSES = Set.of(301, 302, 303, 307, 308);
  private static final Set<Integer> TRANSIENT_STATUSES = Set.of(408, 429, 500, 502, 503, 504);

  private final URI uri;
  private final Path file;
  private final ProxySettings proxySettings;
  private final Duration timeout;
  private String entityTag = "";

  /** {@code timeout} limits the time to connect, and that between two reads. */
  ResumableDownload(URI uri, Path file, ProxySettings proxySettings, Duration timeout) {
    this.uri = uri;
    this.file = file;
    this.proxySettings = proxySettings;
    this.timeout = timeout;
  }

  /**
   * Retries until several consecutive attempts have added no byte.
   *
   * @return the entity tag of the first server, since the storage behind a redirect uses others
   */
  String completeFile() throws IOException, InterruptedException {
    long maxLength = file.toFile().length();
    int failureCount = 0;
    while (true) {
      try {
        requestRemainder();
        return entityTag;
      } catch (IOException e) {
        failureCount = file.toFile().length() > maxLength ? 1 : failureCount + 1;
        maxLength = Math.max(maxLength, file.toFile().length());
        if (failureCount == MAX_FAILURE_COUNT) {
          throw new IOException(describeFailure(e), e);
        }
        Thread.sleep(timeout.dividedBy(40).multipliedBy(failureCount));
      }
    }
  }

  private String describeFailure(IOException error) {
    return switch (error) {
      case SocketTimeoutException _ ->
          "the server sent nothing for " + timeout.toMillis() / 1000.0 + " s";
      case UnknownHostException _ -> "unknown host " + error.getMessage();
      default -> Objects.requireNonNullElse(error.getMessage(), "connection failed");
    };
  }

  private void requestRemainder() throws IOException {
    long offset = file.toFile().length();
    URI location = uri;
    for (int redirectCount = 0; redirectCount <= MAX_REDIRECT_COUNT; redirectCount++) {
      HttpURLConnection connection = proxySettings.openConnection(location);
      try {
        connection.setConnectTimeout((int) timeout.toMillis());
        connection.setReadTimeout((int) timeout.toMillis());
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Accept", "*/*");
        if (offset > 0) {
          connection.setRequestProperty("Range", "bytes=" + offset + "-");
        }
        int status = connection.getResponseCode();
        if (redirectCount == 0) {
          entityTag = getHeader(connection, "X-Linked-ETag") + getHeader(connection, "ETag");
        }
        if (!REDIRECT_STATUSES.contains(status)) {
          saveBody(connection, status, offset);
          return;
        }
        location = resolveRedirect(location, getHeader(connection, "Location"));
      } finally {
        connection.disconnect();
      }
    }
    throw new CuspidException("more than " + MAX_REDIRECT_COUNT + " redirects");
  }

  private static URI resolveRedirect(URI source, String location) {
    URI target = source.resolve(location);
    if (!"https".equals(target.getScheme()) && !source.getScheme().equals(target.getScheme())) {
      throw new CuspidException("the server redirected to the scheme " + target.getScheme());
    }
    return target;
  }

  private void saveBody(HttpURLConnection connection, int status, long offset) throws IOException {
    boolean partial = status == HttpURLConnection.HTTP_PARTIAL;
    String message = "the server returned HTTP " + status;
    if (status == HTTP_RANGE_NOT_SATISFIABLE
        || partial && !getHeader(connection, "Content-Range").startsWith("bytes " + offset + "-")) {
      Files.deleteIfExists(file);
      throw new IOException(message + " for the range from byte " + offset);
    }
    if (TRANSIENT_STATUSES.contains(status)) {
      throw new IOException(message);
    }
    if (!partial && status != HttpURLConnection.HTTP_OK) {
      throw new CuspidException(message);
    }
    long length = partial ? offset : 0;
    long expectedLength = length + Math.max(0, connection.getContentLengthLong());
    InputLimit.WEIGHT_BYTES.checkCount(expectedLength);
    var mode = partial ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING;
    try (InputStream in = connection.getInputStream();
        OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE, mode)) {
      byte[] buffer = new byte[1 << 16];
      for (int byteCount = in.read(buffer); byteCount >= 0; byteCount = in.read(buffer)) {
        length = InputLimit.WEIGHT_BYTES.checkCount(length + byteCount);
        out.write(buffer, 0, byteCount);
      }
    }
    if (length < expectedLength) {
      throw new IOException(
          "the connection closed after %d of %d bytes".formatted(length, expectedLength));
    }
  }

  private static String getHeader(HttpURLConnection connection, String name) {
    return Objects.requireNonNullElse(connection.getHeaderField(name), "");
  }
}
