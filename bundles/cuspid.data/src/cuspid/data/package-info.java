/**
 * Immutable values that pass between nodes. Arrays are shared, not copied, and must not be
 * modified.
 *
 * <p>A missing value is null in a component that is marked {@code @Nullable}. Where a value was
 * withheld, another component of the same record gives the reason. Constructors convert NaN, an
 * empty string and an empty array to null in such components. Collections and display text may be
 * empty, and an element of a primitive array, which cannot be null, is NaN.
 */
@NullMarked
package cuspid.data;

import org.jspecify.annotations.NullMarked;
