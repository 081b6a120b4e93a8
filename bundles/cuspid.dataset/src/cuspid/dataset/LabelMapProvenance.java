package cuspid.dataset;

import cuspid.data.Case;
import cuspid.data.LabelMap;
import cuspid.data.LabelProvenance;
import cuspid.io.InputFiles;
import cuspid.io.InputLimit;
import cuspid.io.ProvenanceTag;
import cuspid.io.labels.UntaggedOutputs;
import cuspid.io.volume.NiftiWriter;
import cuspid.io.volume.VolumeFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Determines who made a label map, from its header, its name and its directory. */
public final class LabelMapProvenance {
  private static final String DRAFT_EXTENSION = VolumeCohort.DRAFT_SUFFIX + NiftiWriter.EXTENSION;

  private LabelMapProvenance() {}

  /** Returns the provenance of {@code labels}, which were read from {@code file}. */
  public static LabelProvenance infer(Path file, LabelMap labels, Case subject) {
    LabelProvenance byPath = VolumeCohort.inferProvenance(file, subject);
    boolean isNamedAsReviewed = byPath.kind() == LabelProvenance.Kind.PERSON;
    ProvenanceTag tag = ProvenanceTag.parse(ProvenanceTag.readHeader(file)).orElse(null);
    if (tag != null && tag.provenance().isKnown()) {
      // Some editors keep the header of the draft that they opened.
      boolean isEdited = !tag.checksum().equals(ProvenanceTag.computeChecksum(labels));
      return isEdited && isNamedAsReviewed
          ? tag.provenance().withCorrectionBy(null)
          : tag.provenance();
    }
    if (UntaggedOutputs.findOriginalName(file)
        .filter(name -> name.endsWith(DRAFT_EXTENSION))
        .isPresent()) {
      return LabelProvenance.ofModel(null);
    }
    String volumeName = VolumeFile.getStem(file).replaceFirst("(?i)\\.labels$", "");
    Path draft = file.resolveSibling(volumeName + DRAFT_EXTENSION);
    return isNamedAsReviewed && Files.isRegularFile(draft)
        ? compareWithDraft(file, labels, draft)
        : byPath;
  }

  /** A label map next to a draft is its correction, unless it is an unchanged copy. */
  private static LabelProvenance compareWithDraft(Path file, LabelMap labels, Path draft) {
    Optional<ProvenanceTag> tag = ProvenanceTag.parse(ProvenanceTag.readHeader(draft));
    LabelProvenance drafted =
        tag.map(ProvenanceTag::provenance)
            .filter(LabelProvenance::isKnown)
            .orElse(LabelProvenance.ofModel(null));
    boolean isCopy =
        tag.map(draftTag -> draftTag.checksum().equals(ProvenanceTag.computeChecksum(labels)))
            .orElseGet(() ->
                InputFiles.parseFile(
                    draft, InputLimit.VOLUME_BYTES, _ -> Files.mismatch(file, draft) < 0));
    return isCopy ? drafted : drafted.withCorrectionBy(null);
  }
}
