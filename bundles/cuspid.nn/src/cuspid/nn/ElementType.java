package cuspid.nn;

/** The data type of a tensor's elements: PyTorch's dtype. */
public enum ElementType {
  UINT8(0),
  INT32(3),
  INT64(4),
  FLOAT16(5),
  FLOAT32(6),
  FLOAT64(7),
  BOOL(11);

  private final int scalarType;

  ElementType(int scalarType) {
    this.scalarType = scalarType;
  }

  /** The value of {@code c10::ScalarType}, by which serialised TorchScript names the type. */
  int getScalarType() {
    return scalarType;
  }
}
