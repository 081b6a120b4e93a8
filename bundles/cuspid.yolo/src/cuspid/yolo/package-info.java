/** Detects and numbers teeth in the occlusal view with YOLOv8. */
@NullMarked
package cuspid.yolo;

import org.jspecify.annotations.NullMarked;
