package cuspid.testkit;

import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.Result;
import cuspid.data.CuspidException;
import cuspid.data.Model;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An upstream result that a test supplies to a {@link Trial}. */
public final class TrialResult<T> implements Result<T> {
  private final String name;
  private final @Nullable T value;
  private final String failure;
  private final boolean absent;
  private final List<Model> models;

  private TrialResult(
      String name, @Nullable T value, String failure, boolean absent, List<Model> models) {
    this.name = name;
    this.value = value;
    this.failure = failure;
    this.absent = absent;
    this.models = List.copyOf(models);
  }

  public static <T> TrialResult<T> of(String nodeName, T value) {
    return new TrialResult<>(nodeName, value, "", false, List.of());
  }

  public static <T> TrialResult<T> ofFailure(String nodeName, String reason) {
    return new TrialResult<>(nodeName, null, reason, false, List.of());
  }

  static <T> TrialResult<T> ofAbsentCase(String nodeName, String caseId) {
    return new TrialResult<>(nodeName, null, nodeName + " has no case " + caseId, true, List.of());
  }

  /** Returns a copy whose upstream node used {@code usedModels}. */
  public TrialResult<T> withModels(List<Model> usedModels) {
    return new TrialResult<>(name, value, failure, absent, usedModels);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public NodeSpec<?> spec() {
    return NodeSpec.of("trial.given", NoSettings.class, "Supplied by the test");
  }

  @Override
  public Map<String, String> settings() {
    return Map.of();
  }

  @Override
  public Optional<String> failure() {
    return value == null ? Optional.of(failure) : Optional.empty();
  }

  @Override
  public boolean absent() {
    return absent;
  }

  @Override
  public T value() {
    if (value == null) {
      throw new CuspidException(failure);
    }
    return value;
  }

  @Override
  public double seconds() {
    return 0;
  }

  @Override
  public List<String> notes() {
    return List.of();
  }

  @Override
  public List<Model> models() {
    return models;
  }

  @Override
  public List<Result<?>> stages() {
    return List.of(this);
  }
}
