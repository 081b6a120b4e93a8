package cuspid.nn;

/** A module that maps one tensor to another. */
public abstract class Layer extends Module {
  public abstract Tensor forward(Tensor input);
}
