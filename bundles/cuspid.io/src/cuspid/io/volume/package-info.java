/** Reads NIfTI, NRRD, MetaImage and DICOM volumes, and writes NIfTI. */
@NullMarked
package cuspid.io.volume;

import org.jspecify.annotations.NullMarked;
