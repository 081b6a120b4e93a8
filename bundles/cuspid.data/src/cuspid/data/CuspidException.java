package cuspid.data;

/** An error whose message is shown to the user. It names the input and the cause. */
public class CuspidException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CuspidException(String message) {
    super(message);
  }

  public CuspidException(String message, Throwable cause) {
    super(message, cause);
  }
}
