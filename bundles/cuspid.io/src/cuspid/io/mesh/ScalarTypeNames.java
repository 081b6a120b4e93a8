package cuspid.io.mesh;

import cuspid.data.CuspidException;
import cuspid.io.binary.ScalarType;
import java.util.Locale;

/** The scalar type names of PLY and VTK. */
final class ScalarTypeNames {
  private ScalarTypeNames() {}

  static ScalarType parseScalarType(String name) {
    return switch (name.toLowerCase(Locale.ROOT).replace("vtktype", "")) {
      case "char", "signed_char", "int8" -> ScalarType.INT8;
      case "uchar", "unsigned_char", "uint8" -> ScalarType.UINT8;
      case "short", "int16" -> ScalarType.INT16;
      case "ushort", "unsigned_short", "uint16" -> ScalarType.UINT16;
      case "int", "int32", "vtkidtype" -> ScalarType.INT32;
      case "uint", "unsigned_int", "uint32" -> ScalarType.UINT32;
      case "long", "int64" -> ScalarType.INT64;
      case "unsigned_long", "uint64" -> ScalarType.UINT64;
      case "float", "float32" -> ScalarType.FLOAT32;
      case "double", "float64" -> ScalarType.FLOAT64;
      default ->
          throw new CuspidException("unknown scalar type " + BufferTokenizer.quoteForMessage(name));
    };
  }
}
