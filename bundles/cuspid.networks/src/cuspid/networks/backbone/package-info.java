/** Image backbones selectable by id, and their pretrained weights. */
@NullMarked
package cuspid.networks.backbone;

import org.jspecify.annotations.NullMarked;
