package cuspid.cbct.export;

import com.google.gson.GsonBuilder;
import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Setting;
import cuspid.cbct.FieldOfView;
import cuspid.cbct.ToothDetectionNode;
import cuspid.data.DetectedTeeth;
import cuspid.data.LabelLayer;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.geometry.VolumeResampler;
import cuspid.io.mesh.MeshFormat;
import cuspid.io.volume.NiftiWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a CBCT segmentation as a label map, JSON, surfaces and an image. */
public final class SegmentationExportNode implements CaseNode<SegmentationExportNode.Settings> {
  static final Input<Volume> VOLUME = Input.of("volume", Volume.class);
  static final Input<LabelMap> LABELS = Input.of("labels", LabelMap.class);
  static final Input<DetectedTeeth> DETECTIONS = Input.optional("detections", DetectedTeeth.class);

  record Settings(
      @Setting(value = "true", help = "Whether to write one STL for each tooth") boolean surfaces,
      @Setting(value = "true", help = "Whether to render each tooth from crown to apex")
          boolean picture) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "cbct.write",
            Settings.class,
            "Writes a CBCT segmentation as a label map, JSON with lengths, surfaces and an image")
        .in(VOLUME, LABELS, DETECTIONS);
  }

  @Override
  public void run(Settings settings, CaseContext context) throws IOException {
    FieldOfView scan = new FieldOfView(context.get(VOLUME));
    LabelMap labels = resampleToVolume(context.get(LABELS), scan.getVolume());
    Optional<DetectedTeeth> detections = context.find(DETECTIONS);
    List<MeasuredTooth> teeth = MeasuredTooth.measureAll(scan, labels, detections);
    String id = context.subject().id();
    context.write(id + ".seg" + NiftiWriter.EXTENSION, out -> NiftiWriter.writeImage(labels, out));
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("teeth", teeth.stream().map(SegmentationExportNode::createEntry).toList());
    detections.ifPresent(found -> {
      document.put("head_down", found.headDown());
      document.put("back_to_front", found.backToFront());
      document.put("sides_uncertain", found.isReoriented());
      document.put("notes", ToothDetectionNode.createNotes(found));
    });
    document.put("provenance", labels.provenance().getDescription());
    LabelLayer structures = labels.structures();
    if (structures != null && structures.schema().hasOtherStructures()) {
      LabelMap values = new LabelMap(labels.grid(), structures.values(), null, labels.provenance());
      context.write(
          id + ".structures" + NiftiWriter.EXTENSION, out -> NiftiWriter.writeImage(values, out));
      document.put("structures", structures.schema().labels());
    }
    String json =
        new GsonBuilder().setPrettyPrinting().serializeNulls().create().toJson(document) + "\n";
    context.write(id + ".json", out -> out.write(json.getBytes(StandardCharsets.UTF_8)));
    if (settings.surfaces) {
      for (MeasuredTooth tooth : teeth) {
        context.write(
            id + ".teeth/" + tooth.fdi() + ".stl",
            out -> MeshFormat.STL.writeMesh(tooth.surface(), out));
      }
    }
    if (settings.picture) {
      var renderer =
          new DentitionRenderer(
              scan.getVolume(), labels, teeth, detections.orElse(DetectedTeeth.NONE));
      context.write(id + ".png", out -> out.write(renderer.render().toPng()));
    }
  }

  private static LabelMap resampleToVolume(LabelMap labels, Volume volume) {
    return labels.grid().equals(volume.grid())
        ? labels
        : VolumeResampler.resampleNearest(labels, volume.grid());
  }

  private static Map<String, @Nullable Object> createEntry(MeasuredTooth tooth) {
    Map<String, @Nullable Object> entry = new LinkedHashMap<>();
    Double confidence = tooth.confidence();
    Vec3 centre = tooth.getCentre();
    entry.put("fdi", tooth.fdi());
    entry.put("confidence", confidence == null ? null : roundValue(confidence));
    entry.put(
        "length_mm", tooth.reason() == null ? roundValue(tooth.diameter().getMillimetres()) : null);
    entry.put("truncated", tooth.isTruncated());
    entry.put("reason", tooth.reason());
    entry.put(
        "centre",
        Stream.of(centre.x(), centre.y(), centre.z())
            .map(SegmentationExportNode::roundValue)
            .toList());
    return entry;
  }

  private static double roundValue(double value) {
    return Math.rint(value * 1000) / 1000;
  }
}
