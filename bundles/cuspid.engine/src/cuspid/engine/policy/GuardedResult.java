package cuspid.engine.policy;

import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Result;
import cuspid.data.CuspidException;
import cuspid.data.Model;
import cuspid.engine.plan.PlannedTask.UpstreamOutput;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A result as a node receives it: reading its value is subject to the node's policy. */
record GuardedResult<T>(
    Result<T> delegate, InvocationPolicy policy, Input<T> port, UpstreamOutput feed, String caseId)
    implements Result<T> {

  @Override
  public Optional<String> failure() {
    return delegate.failure().or(() -> policy.findInputRefusal(port, feed, caseId));
  }

  @Override
  public T value() {
    Optional<String> failure = failure();
    if (failure.isPresent()) {
      throw new CuspidException(failure.get());
    }
    return policy.readInput(delegate, port, feed, caseId);
  }

  @Override
  public Set<String> getContentHashes() {
    return policy.getContentHashes(feed, caseId);
  }

  @Override
  public List<Result<?>> stages() {
    return delegate.stages().stream()
        .<Result<?>>map(stage -> stage.name().equals(name()) ? this : stage)
        .toList();
  }

  @Override
  public String name() {
    return delegate.name();
  }

  @Override
  public NodeSpec<?> spec() {
    return delegate.spec();
  }

  @Override
  public Map<String, String> settings() {
    return delegate.settings();
  }

  @Override
  public boolean absent() {
    return delegate.absent();
  }

  @Override
  public double seconds() {
    return delegate.seconds();
  }

  @Override
  public List<String> notes() {
    return delegate.notes();
  }

  @Override
  public List<Model> models() {
    return delegate.models();
  }
}
