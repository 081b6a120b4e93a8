package cuspid.io.labels;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.LabelProvenance;
import cuspid.data.Mesh;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.io.ProvenanceTag;
import cuspid.io.mesh.MeshArray;
import cuspid.io.mesh.MeshFile;
import cuspid.io.mesh.MeshFiles;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A loaded scan. Labels are read separately, so that invalid labels do not make the scan unusable.
 */
public final class ScanFile {
  private final Path file;
  private final @Nullable Path labelFile;
  private final MeshFile content;
  private final Scan scan;
  private final LabelProvenance defaultProvenance;

  private ScanFile(Path file, @Nullable Path labelFile, LabelProvenance defaultProvenance) {
    this.defaultProvenance = defaultProvenance;
    this.file = file;
    this.labelFile = labelFile;
    content = MeshFiles.readMesh(file);
    scan = Scan.ofNamedJaw(content.mesh(), ScanNameParser.inferJaw(file));
  }

  /** Reads a mesh whose labels, if any, are embedded or in the JSON file {@code labelFile}. */
  public static ScanFile readScanFile(Path file, @Nullable Path labelFile) {
    return readScanFile(file, labelFile, LabelProvenance.UNKNOWN);
  }

  /** Gives {@code defaultProvenance} to labels that declare none and that Cuspid did not write. */
  public static ScanFile readScanFile(
      Path file, @Nullable Path labelFile, LabelProvenance defaultProvenance) {
    return new ScanFile(file, labelFile, defaultProvenance);
  }

  public Scan getScan() {
    return scan;
  }

  /**
   * Returns the labels in FDI numbering, or throws a CuspidException that explains their absence.
   */
  public ToothLabels requireLabels(LabelScheme scheme) {
    return findLabels(scheme)
        .orElseThrow(() ->
            new CuspidException(
                file
                    + ": no labels found (expected a .json file with the same stem, an array named 'label', or 3D-IOSSeg face colours)"));
  }

  /**
   * Returns the labels in FDI numbering, or empty if the scan has none. Throws for invalid labels.
   */
  public Optional<ToothLabels> findLabels(LabelScheme requestedScheme) {
    // Cuspid's output files always use FDI, regardless of the other files in the directory.
    LabelScheme scheme = ScanNameParser.isLabelledOutput(file) ? LabelScheme.FDI : requestedScheme;
    Optional<ToothLabels> sidecarLabels = readSidecarLabels(scheme);
    if (sidecarLabels.isPresent() && isIndependent(sidecarLabels.get())) {
      return sidecarLabels;
    }
    // An output that was written into the input directory does not hide the scan's own labels.
    return readEmbeddedLabels(scheme)
        .filter(labels -> sidecarLabels.isEmpty() || isIndependent(labels))
        .or(() -> sidecarLabels);
  }

  /**
   * Returns the labels in {@code correctionFile}, with the scan's own labels as those that they
   * replace. A prediction is no reference, so it does not count as replaced.
   */
  public ToothLabels readCorrection(Path correctionFile, LabelScheme scheme) {
    ToothLabels corrected = CorrectionFiles.readLabels(correctionFile, scan);
    ToothLabels own =
        findLabels(scheme).filter(labels -> !labels.provenance().isPrediction()).orElse(null);
    boolean isEditOfOwnLabels =
        own != null && corrected.provenance().model() == null && sharesMostTeeth(corrected, own);
    return corrected
        .withProvenance(
            isEditOfOwnLabels
                ? LabelProvenance.ofPerson(corrected.provenance().rater())
                : corrected.provenance())
        .withReplaced(own);
  }

  /**
   * An edit leaves most teeth unchanged, whereas independent segmentations differ at each border.
   */
  private static boolean sharesMostTeeth(ToothLabels edited, ToothLabels original) {
    boolean[] isChanged = new boolean[Fdi.LIMIT];
    for (int face = 0; face < original.faces().length; face++) {
      if (edited.faces()[face] != original.faces()[face]) {
        isChanged[edited.faces()[face]] = true;
        isChanged[original.faces()[face]] = true;
      }
    }
    return 2 * original.teeth().stream().filter(tooth -> !isChanged[tooth.fdi()]).count()
        >= original.teeth().size();
  }

  /**
   * Whether {@code labels} are neither a model's output nor derived from one, as far as is known.
   */
  private boolean isIndependent(ToothLabels labels) {
    return switch (labels.provenance().kind()) {
      case PERSON, SIMULATED -> true;
      case MODEL, CORRECTION -> false;
      case UNKNOWN -> !defaultProvenance.isKnown();
    };
  }

  private Optional<ToothLabels> readSidecarLabels(LabelScheme scheme) {
    return labelFile == null
        ? Optional.empty()
        : LabelJson.readLabelsIfPresent(labelFile, scan, scheme, defaultProvenance);
  }

  private Optional<ToothLabels> readEmbeddedLabels(LabelScheme scheme) {
    try {
      return decodeEmbeddedLabels(scheme)
          .map(fdi -> createLabels(fdi, inferEmbeddedProvenance()))
          .or(() ->
              DentalModelSegLabels.findArray(content)
                  .map(array ->
                      DentalModelSegLabels.decodeLabels(array, content, scheme, scan.namedJaw()))
                  .map(fdi -> createLabels(fdi, DentalModelSegLabels.PROVENANCE)));
    } catch (CuspidException e) {
      throw new CuspidException(file + ": " + e.getMessage(), e);
    }
  }

  private ToothLabels createLabels(byte[] fdi, LabelProvenance provenance) {
    return ToothLabels.of(scan, NumberingConverter.inferJaw(fdi, scan.namedJaw()), fdi)
        .withProvenance(provenance);
  }

  private LabelProvenance inferEmbeddedProvenance() {
    String header = ProvenanceTag.readHeader(file);
    return ProvenanceTag.parse(header)
        .map(ProvenanceTag::provenance)
        .map(stated ->
            stated.isKnown() || ScanNameParser.isLabelledOutput(file) ? stated : defaultProvenance)
        .orElseGet(() ->
            UntaggedOutputs.isLabelledMesh(file, header)
                ? UntaggedOutputs.inferProvenance(file)
                : defaultProvenance);
  }

  private Optional<byte[]> decodeEmbeddedLabels(LabelScheme scheme) {
    Mesh mesh = scan.mesh();
    Optional<Map.Entry<String, MeshArray>> faceLabelArray = findLabelArray(content.faceArrays());
    Optional<Map.Entry<String, MeshArray>> labelArray =
        faceLabelArray.or(() -> findLabelArray(content.vertexArrays()));
    if (labelArray.isEmpty()) {
      MeshArray colours = content.faceArrays().get(MeshFile.COLOUR);
      return colours == null
          ? Optional.empty()
          : IosSegPalette.decodeLabels(colours, mesh.faceCount());
    }
    byte[] rawLabels = NumberingConverter.toLabelBytes(labelArray.get().getValue().values());
    // Mesh Labeler and MeshSegNet, which do not use FDI, capitalize the array name.
    boolean fdiByConvention = "label".equals(labelArray.get().getKey());
    byte[] faceLabels =
        faceLabelArray.isPresent() ? rawLabels : VertexLabels.toFaces(mesh, rawLabels);
    return Optional.of(
        NumberingConverter.toFdi(faceLabels, mesh, scheme, fdiByConvention, scan.namedJaw()));
  }

  private static Optional<Map.Entry<String, MeshArray>> findLabelArray(
      Map<String, MeshArray> arrays) {
    return arrays.entrySet().stream()
        .filter(
            array -> array.getKey().matches("(?i)labels?") && array.getValue().components() == 1)
        .findFirst();
  }
}
