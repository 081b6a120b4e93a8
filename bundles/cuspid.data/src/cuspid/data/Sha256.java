package cuspid.data;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The one hash that identifies cases, models and cached results. */
public final class Sha256 {
  private Sha256() {}

  public static MessageDigest createDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }

  /** The hash in hexadecimal. */
  public static String of(byte[] bytes) {
    return HexFormat.of().formatHex(createDigest().digest(bytes));
  }
}
