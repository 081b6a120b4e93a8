/** Experiments as an EMF model, generated from {@code experiment.ecore}, and their YAML files. */
@NullMarked
package cuspid.model;

import org.jspecify.annotations.NullMarked;
