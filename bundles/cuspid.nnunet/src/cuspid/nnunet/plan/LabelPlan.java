package cuspid.nnunet.plan;

import com.google.gson.JsonObject;
import cuspid.data.LabelSchema;
import cuspid.io.volume.DatasetJson;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What the network's output channels mean.
 *
 * @param regionLabels for region-based training, the label that each channel paints, in order;
 *     empty if the label is the index of the largest logit
 */
public record LabelPlan(LabelSchema schema, int channelCount, List<Integer> regionLabels) {
  static LabelPlan parse(JsonFields dataset) {
    JsonFields labels = dataset.getField("labels");
    labels.getField("background").asInt(0, 0);
    Map<String, List<Integer>> valuesByName = new LinkedHashMap<>();
    for (String name : labels.asObject().keySet()) {
      List<Integer> values =
          labels.getField(name).asList().stream()
              .map(value -> value.asInt(0, LabelSchema.MAX_VALUE))
              .toList();
      if (!"ignore".equals(name) && values.stream().anyMatch(value -> value != 0)) {
        valuesByName.put(name, values);
      }
    }
    boolean hasRegions = valuesByName.values().stream().anyMatch(values -> values.size() > 1);
    List<Integer> outputLabels =
        hasRegions
            ? dataset
                .getField("regions_class_order")
                .asList(valuesByName.size(), value -> value.asInt(1, LabelSchema.MAX_VALUE))
            : valuesByName.values().stream().map(List::getFirst).toList();
    List<String> names = List.copyOf(valuesByName.keySet());
    var labelsByName = new JsonObject();
    IntStream.range(0, names.size())
        .forEach(i -> labelsByName.addProperty(names.get(i), outputLabels.get(i)));
    var flattened = new JsonObject();
    flattened.add("labels", labelsByName);
    LabelSchema schema = DatasetJson.parseSchema(flattened.toString());
    int labelCount = schema.labels().size();
    if (labelCount == 0 || !hasRegions && schema.labels().getLast().value() != labelCount) {
      throw labels.createException("must name consecutive values from 1");
    }
    return hasRegions
        ? new LabelPlan(schema, outputLabels.size(), outputLabels)
        : new LabelPlan(schema, labelCount + 1, List.of());
  }
}
