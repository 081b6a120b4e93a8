package cuspid.model;

import cuspid.data.CuspidException;
import java.util.List;
import java.util.stream.Collectors;

/** An experiment cannot be read or run. The message lists every error. */
public final class InvalidExperimentException extends CuspidException {
  private static final long serialVersionUID = 1;

  private final String fileName;
  private final transient List<ValidationError> errors;

  public InvalidExperimentException(String file, List<ValidationError> errors) {
    super(
        errors.stream().map(error -> error.formatMessage(file)).collect(Collectors.joining("\n")));
    fileName = file;
    this.errors = List.copyOf(errors);
  }

  public String getFileName() {
    return fileName;
  }

  public List<ValidationError> getErrors() {
    return errors;
  }
}
