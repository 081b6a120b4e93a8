package cuspid.simulate;

import cuspid.api.Setting;
import cuspid.data.Photo;
import cuspid.simulate.anatomy.VirtualDentition;
import cuspid.simulate.imaging.IntraoralPhotoRenderer;

/** Photograph settings for virtual patients. */
record PhotoSettings(
    @Setting(help = "The photograph's width", value = "900", unit = "pixels", min = 96, max = 4500)
        int photoWidth) {

  Photo renderPhoto(VirtualPatient patient, VirtualDentition dentition) {
    return renderPhoto(patient, dentition, 0);
  }

  /** Each {@code photoIndex} has the patient's colours, with different framing and lighting. */
  Photo renderPhoto(VirtualPatient patient, VirtualDentition dentition, int photoIndex) {
    return IntraoralPhotoRenderer.renderFrontal(
        dentition, photoWidth, patient.seed() - 1, photoIndex);
  }
}
