package cuspid.toothlm;

import com.google.gson.GsonBuilder;
import cuspid.api.GatherContext;
import cuspid.api.GatherNode;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.Result;
import cuspid.data.Case;
import cuspid.data.Table;
import cuspid.data.ToothLength;
import cuspid.data.ToothLengths;
import cuspid.data.Vec3;
import cuspid.io.TableFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes {@code lengths.json} and {@code lengths.csv}, with an entry for each tooth. */
public final class ToothLengthExportNode implements GatherNode<NoSettings> {
  static final Input<ToothLengths> LENGTHS = Input.of("lengths", ToothLengths.class);

  private static final List<String> COLUMNS =
      List.of("file", "tooth", "length_mm", "note", "error", "case");

  @Override
  public NodeSpec<NoSettings> spec() {
    return NodeSpec.of("toothlm.list", NoSettings.class, "Writes tooth lengths as JSON and CSV")
        .in(LENGTHS);
  }

  @Override
  public void run(NoSettings settings, GatherContext context) throws IOException {
    List<Map<String, @Nullable Object>> entries = new ArrayList<>();
    for (Case subject : context.cases()) {
      Result<ToothLengths> result = context.results(LENGTHS, subject).getFirst();
      if (result.failure().isPresent()) {
        Map<String, @Nullable Object> failureEntry = new LinkedHashMap<>();
        failureEntry.put("file", subject.groups().getOrDefault("file", subject.id()));
        failureEntry.put("case", subject.id());
        failureEntry.put("length_mm", null);
        failureEntry.put("error", result.failure().get());
        entries.add(failureEntry);
      } else {
        ToothLengths lengths = result.value();
        lengths.teeth().forEach(tooth -> entries.add(createEntry(lengths.file(), subject, tooth)));
      }
    }
    String json =
        new GsonBuilder()
            .serializeNulls()
            .setPrettyPrinting()
            .disableHtmlEscaping()
            .create()
            .toJson(entries);
    Table table =
        new Table(
            COLUMNS,
            entries.stream()
                .map(e -> Table.formatRow(COLUMNS.stream().map(e::get).toArray()))
                .toList());
    context.write("lengths.json", out -> out.write((json + "\n").getBytes(StandardCharsets.UTF_8)));
    context.write(
        "lengths.csv",
        out ->
            TableFiles.writeCsv(
                table.withPatients(context.cases()).withSimulationCaveat(context.cases()), out));
  }

  private static Map<String, @Nullable Object> createEntry(
      String file, Case subject, ToothLengths.Entry tooth) {
    Map<String, @Nullable Object> entry = new LinkedHashMap<>();
    entry.put("file", file);
    entry.put("case", subject.id());
    if (tooth.fdi() != null) {
      entry.put("tooth", tooth.fdi());
    }
    ToothLength length = tooth.length();
    entry.put("length_mm", length == null ? null : roundToSixDecimals(length.getMillimetres()));
    if (length != null) {
      entry.put("axis", toCoordinates(length.axis()));
      entry.put("apex", toCoordinates(length.apex()));
      entry.put("edge", toCoordinates(length.edge()));
    }
    if (tooth.note() != null) {
      entry.put("note", tooth.note());
    }
    return entry;
  }

  private static List<Double> toCoordinates(Vec3 point) {
    return List.of(
        roundToSixDecimals(point.x()),
        roundToSixDecimals(point.y()),
        roundToSixDecimals(point.z()));
  }

  private static double roundToSixDecimals(double value) {
    return Math.rint(value * 1e6) / 1e6;
  }
}
