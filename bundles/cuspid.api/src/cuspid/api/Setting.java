package cuspid.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Describes a component of a node's settings record. In YAML its name is in snake case.
 *
 * <p>A component is a {@code boolean}, {@code int}, {@code long}, {@code double}, {@code String},
 * enum (lower case with hyphens in YAML), {@code Path} (relative to the experiment), {@code Model},
 * or a {@code List} or {@code Optional} of one of these. A {@code Model} is an installed model's
 * name or a directory, and is also an optional input port of the same name. A component without
 * this annotation is a nested settings record, whose settings are flattened into the node's.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Setting {
  /**
   * Marks a setting without a default. A list or an optional is then empty; any other is required.
   */
  String NONE = "\0";

  String help();

  /** The default value in YAML syntax. */
  String value() default NONE;

  String unit() default "";

  double min() default Double.NEGATIVE_INFINITY;

  double max() default Double.POSITIVE_INFINITY;

  /**
   * For a {@code Path}: whether the node's {@code fingerprint} covers every file that the node
   * reads there. The engine then does not hash the path's content, so that editing one case's file
   * does not invalidate the other cases.
   */
  boolean fingerprinted() default false;
}
