/** Parses and validates nnU-Net's plans.json and dataset.json. */
@NullMarked
package cuspid.nnunet.plan;

import org.jspecify.annotations.NullMarked;
