/** State and widgets shared by the workbench's parts, and the API for viewers. */
@NullMarked
package cuspid.ui;

import org.jspecify.annotations.NullMarked;
