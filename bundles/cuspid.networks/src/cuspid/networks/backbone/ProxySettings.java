package cuspid.networks.backbone;

import cuspid.data.CuspidException;
import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The proxy that {@code HTTPS_PROXY}, {@code HTTP_PROXY} and {@code NO_PROXY} select. */
record ProxySettings(Map<String, String> environment) {
  private static final int DEFAULT_PORT = 80;

  /** Without these variables, Java's own proxy properties apply. */
  HttpURLConnection openConnection(URI uri) throws IOException {
    String variable = uri.getScheme().toUpperCase(Locale.ROOT) + "_PROXY";
    String value = findVariable(variable).orElse("");
    if (value.isEmpty() || isBypassed(uri)) {
      return (HttpURLConnection) uri.toURL().openConnection();
    }
    URI proxy = parseProxy(variable, value);
    String userInfo = proxy.getUserInfo();
    if (userInfo != null) {
      // Java otherwise refuses Basic authentication for a tunnel. It reads this property once.
      System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
    }
    var address =
        InetSocketAddress.createUnresolved(
            proxy.getHost(), proxy.getPort() < 0 ? DEFAULT_PORT : proxy.getPort());
    var connection =
        (HttpURLConnection) uri.toURL().openConnection(new Proxy(Proxy.Type.HTTP, address));
    if (userInfo != null) {
      connection.setAuthenticator(createAuthenticator(userInfo.split(":", 2)));
    }
    return connection;
  }

  private boolean isBypassed(URI uri) {
    String host = "." + uri.getHost();
    return Stream.of(findVariable("NO_PROXY").orElse("").split("[,\\s]+"))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> "." + entry.replaceFirst("^\\*?\\.", "").toLowerCase(Locale.ROOT))
        .anyMatch(suffix ->
            ".*".equals(suffix)
                || host.endsWith(suffix)
                || (host + ":" + uri.getPort()).endsWith(suffix));
  }

  /** The lower-case variable takes precedence, as in curl. */
  private Optional<String> findVariable(String name) {
    return Stream.of(name.toLowerCase(Locale.ROOT), name)
        .map(key -> environment.getOrDefault(key, "").strip())
        .filter(value -> !value.isEmpty())
        .findFirst();
  }

  /** The error does not quote {@code value}, which can contain a password. */
  private static URI parseProxy(String variable, String value) {
    String message = variable + " must have the form http://[USER:PASSWORD@]HOST:PORT";
    try {
      URI proxy = new URI(value.contains("://") ? value : "http://" + value);
      if (!"http".equalsIgnoreCase(proxy.getScheme()) || proxy.getHost() == null) {
        throw new CuspidException(message);
      }
      return proxy;
    } catch (URISyntaxException _) {
      throw new CuspidException(message);
    }
  }

  private static Authenticator createAuthenticator(String[] credentials) {
    char[] password = (credentials.length > 1 ? credentials[1] : "").toCharArray();
    return new Authenticator() {
      @Override
      protected @Nullable PasswordAuthentication getPasswordAuthentication() {
        return getRequestorType() == RequestorType.PROXY
            ? new PasswordAuthentication(credentials[0], password)
            : null;
      }
    };
  }
}
