package cuspid.networks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.data.Sha256;
import cuspid.networks.backbone.Backbone;
import cuspid.networks.backbone.BackboneRegistry;
import cuspid.networks.backbone.HuggingFaceClient;
import cuspid.networks.backbone.PretrainedWeights;
import cuspid.nn.ParityFixture;
import cuspid.nn.Safetensors;
import cuspid.nn.TensorData;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Connects only to its own server on the loopback address. */
class HuggingFaceClientTest {
  private static final String BODY = "weights";
  private static final String HASH = Sha256.of(BODY.getBytes(StandardCharsets.UTF_8));

  private final ServerSocket server = new ServerSocket(0, 4, InetAddress.ofLiteral("127.0.0.1"));
  private final String address = "127.0.0.1:" + server.getLocalPort();
  private final List<List<String>> requests = new CopyOnWriteArrayList<>();
  private final HuggingFaceClient client;
  private final Path directory;
  private volatile boolean stalling = true;

  HuggingFaceClientTest(@TempDir Path directory) throws IOException {
    this.directory = directory;
    client = createClient("http://" + address, Map.of());
    Thread.ofVirtual().start(this::acceptConnections);
  }

  private HuggingFaceClient createClient(String endpoint, Map<String, String> environment) {
    return new HuggingFaceClient(endpoint, environment, directory, Duration.ofMillis(500));
  }

  private void acceptConnections() {
    try {
      while (true) {
        Socket socket = server.accept();
        Thread.ofVirtual().start(() -> serveRequest(socket));
      }
    } catch (IOException _) {
      // The test has ended.
    }
  }

  /** Acts as the hub, and as a proxy that refuses tunnels. */
  private void serveRequest(Socket socket) {
    try (socket) {
      var in =
          new BufferedReader(
              new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8));
      List<String> request = in.lines().takeWhile(line -> !line.isEmpty()).toList();
      requests.add(request);
      String repository = request.getFirst().replace("http://" + address, "").split("[ /]+")[1];
      int offset = Integer.parseInt(getRangeStart(request));
      String remainder =
          "206 Partial Content\r\nContent-Range: bytes %d-6/7\r\nContent-Length: %d\r\n\r\n"
              .formatted(offset, 7 - offset);
      String full = "200 OK\r\nContent-Length: 7\r\n\r\n";
      String response =
          switch (repository) {
            case "moved" -> "302 Found\r\nLocation: /plain\r\nX-Linked-ETag: " + HASH + "\r\n\r\n";
            case "plain" -> full + BODY;
            case "busy" -> requests.size() < 3 ? "503 Unavailable\r\n\r\n" : full + BODY;
            case "dropped" -> (offset == 0 ? full : remainder) + BODY.charAt(offset);
            case "no-ranges" -> full + (offset == 0 ? "wei" : BODY);
            case "stalled" -> offset == 0 ? full + "wei" : remainder + (stalling ? "" : "ghts");
            default -> "404 Not Found\r\n\r\n";
          };
      socket
          .getOutputStream()
          .write(
              ("HTTP/1.1 " + response.replaceFirst("\r\n", "\r\nConnection: close\r\n"))
                  .getBytes(StandardCharsets.UTF_8));
      if ("stalled".equals(repository)) {
        in.transferTo(Writer.nullWriter());
      }
    } catch (IOException _) {
      // The client has disconnected.
    }
  }

  private static String getRangeStart(List<String> request) {
    return request.stream()
        .filter(line -> line.startsWith("Range:"))
        .map(line -> line.replaceAll("\\D", ""))
        .findFirst()
        .orElse("0");
  }

  private String downloadText(HuggingFaceClient hub, String repository) {
    return new String(
        hub.downloadWeights(createDescriptor(repository, HASH)), StandardCharsets.UTF_8);
  }

  @AfterEach
  void stopServer() throws IOException {
    server.close();
  }

  private static BackboneRegistry.BackboneDescriptor createDescriptor(
      String repository, String hash) {
    return new BackboneRegistry.BackboneDescriptor(
        "compact", BackboneRegistry.getDescriptor("compact").factory(), repository, hash);
  }

  private String getDownloadError(String repository, String hash) {
    return assertThrows(
            CuspidException.class, () -> client.downloadWeights(createDescriptor(repository, hash)))
        .getMessage();
  }

  @Test
  void acceptsPinnedOrReportedHash() {
    assertEquals(
        BODY,
        new String(
            client.downloadWeights(createDescriptor("plain", HASH)), StandardCharsets.UTF_8));
    assertEquals(
        BODY,
        new String(client.downloadWeights(createDescriptor("moved", "")), StandardCharsets.UTF_8));
  }

  @Test
  void rejectsWrongHashMissingHashAndHttpError() {
    assertTrue(getDownloadError("moved", "0".repeat(64)).contains("its SHA-256 is " + HASH));
    assertTrue(getDownloadError("plain", "").contains("reported no hash"));
    assertTrue(getDownloadError("absent", HASH).contains("HTTP 404"));
  }

  @Test
  void retriesAndResumesWithOrWithoutRangeSupport() {
    assertEquals(BODY, downloadText(client, "busy"));
    assertEquals(BODY, downloadText(client, "no-ranges"));
    requests.clear();
    assertEquals(BODY, downloadText(client, "dropped"));
    assertEquals(
        List.of("0", "1", "2", "3", "4", "5", "6"),
        requests.stream().map(HuggingFaceClientTest::getRangeStart).toList());
  }

  @Test
  void aStalledBodyTimesOutAndALaterCallResumes() {
    assertTrue(getDownloadError("stalled", HASH).contains("the server sent nothing for 0.5 s"));
    stalling = false;
    requests.clear();
    assertEquals(BODY, downloadText(client, "stalled"));
    assertEquals("3", getRangeStart(requests.getFirst()));
  }

  @Test
  void usesTheProxyOfTheSchemeUnlessTheHostIsExempt() {
    HuggingFaceClient tunnelled =
        createClient("https://" + address, Map.of("HTTPS_PROXY", "http://" + address));
    assertThrows(CuspidException.class, () -> downloadText(tunnelled, "plain"));
    assertEquals("CONNECT " + address + " HTTP/1.1", requests.getLast().getFirst());
    for (String exemptHosts : List.of("localhost", "localhost, 127.0.0.1")) {
      var environment = Map.of("http_proxy", address, "NO_PROXY", exemptHosts);
      assertEquals(BODY, downloadText(createClient("http://" + address, environment), "plain"));
      assertEquals(
          !exemptHosts.contains("127"), requests.getLast().getFirst().startsWith("GET http://"));
    }
  }

  @Test
  void importValidatesLocalFileAndDropsClassifier() {
    try (Backbone compact = ParityFixture.fillWeights(BackboneRegistry.createBackbone("Compact"))) {
      Map<String, TensorData> weights = compact.getWeights();
      weights.put("fc.bias", new TensorData(new int[] {1}, new float[1]));
      byte[] file = new Safetensors(weights, Map.of()).toBytes();
      Model model = PretrainedWeights.importWeights(createDescriptor("plain", HASH), file, false);
      assertEquals(
          compact.getWeights().keySet(), Safetensors.read(model.weights()).tensors().keySet());
      assertTrue(model.card().training().data().startsWith("not known"));
      assertThrows(
          CuspidException.class,
          () ->
              PretrainedWeights.importWeights(
                  BackboneRegistry.getDescriptor("timm/resnet18.a1_in1k"), file, false));
    }
  }
}
