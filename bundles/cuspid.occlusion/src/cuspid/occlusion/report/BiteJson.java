package cuspid.occlusion.report;

import com.google.gson.GsonBuilder;
import cuspid.data.BiteMeasures;
import cuspid.data.BiteTrait;
import cuspid.data.ContactMap;
import cuspid.data.Landmarks;
import cuspid.data.Vec3;
import cuspid.dental.bite.LinearMeasurement;
import cuspid.dental.bite.OcclusionClassifier;
import cuspid.dental.bite.StudyModelAnalysis;
import cuspid.dental.bite.StudyModelAnalysis.BiteDistance;
import cuspid.dental.bite.StudyModelAnalysis.BoltonRatio;
import cuspid.occlusion.BiteAnalysis;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes {@code bite.json}. A rejected bite has the same fields, all null, and the reason. */
final class BiteJson {
  private static final int FORMAT_VERSION = 1;

  private final Optional<BiteAnalysis> analysis;
  private final Optional<StudyModelAnalysis> studyModel;
  private final Optional<BiteMeasures> measures;

  /** A JSON object with insertion-ordered fields. */
  private record OrderedJsonObject(Map<String, @Nullable Object> values) {
    OrderedJsonObject() {
      this(new LinkedHashMap<>());
    }

    OrderedJsonObject withField(String name, Optional<?> value) {
      values.put(name, value.map(OrderedJsonObject::toJsonValue).orElse(null));
      return this;
    }

    OrderedJsonObject withField(String name, Object value) {
      return withField(name, Optional.of(value));
    }

    static <T> OrderedJsonObject of(Map<?, T> map, Function<T, Object> value) {
      OrderedJsonObject fields = new OrderedJsonObject();
      map.forEach((key, item) -> fields.withField(toKey(key), value.apply(item)));
      return fields;
    }

    private static Object toJsonValue(Object value) {
      return switch (value) {
        case OrderedJsonObject fields -> fields.values;
        case Double number -> Math.round(number * 1000) / 1000.0;
        case Vec3 point ->
            List.of(toJsonValue(point.x()), toJsonValue(point.y()), toJsonValue(point.z()));
        default -> value;
      };
    }
  }

  private BiteJson(Optional<BiteAnalysis> analysis) {
    this.analysis = analysis;
    studyModel = analysis.map(BiteAnalysis::studyModel);
    measures = studyModel.map(StudyModelAnalysis::measures);
  }

  static String toJson(BiteCaseResult outcome, Optional<ContactMap> contacts) {
    OrderedJsonObject fields = new BiteJson(outcome.analysis()).createFields(outcome, contacts);
    return new GsonBuilder()
            .serializeNulls()
            .disableHtmlEscaping()
            .setPrettyPrinting()
            .create()
            .toJson(fields.values())
        + "\n";
  }

  private OrderedJsonObject createFields(BiteCaseResult outcome, Optional<ContactMap> contacts) {
    OrderedJsonObject classes = new OrderedJsonObject();
    for (BiteTrait trait : BiteTrait.values()) {
      classes.withField(
          trait.getKey(),
          measures.map(m -> trait.getClassName(m.classes())).filter(s -> !s.isEmpty()));
    }
    OrderedJsonObject bolton = new OrderedJsonObject();
    for (BoltonRatio ratio : BoltonRatio.values()) {
      bolton.withField(toKey(ratio), studyModel.flatMap(s -> s.computeBoltonRatio(ratio)));
    }
    Optional<BiteMeasures> transverse = measures.filter(m -> m.classes().transverse() != null);
    return new OrderedJsonObject()
        .withField("format", FORMAT_VERSION)
        .withField("case", outcome.subject().id())
        .withField("simulated", outcome.subject().isMarkedSimulated())
        .withField("overjet_mm", getMillimetres(BiteDistance.OVERJET))
        .withField("overbite_mm", getMillimetres(BiteDistance.OVERBITE))
        .withField("midline_mm", getMillimetres(BiteDistance.MIDLINE))
        .withField(
            "molar_offset_mm",
            createSideFields(
                getMillimetres(BiteDistance.MOLAR_RIGHT), getMillimetres(BiteDistance.MOLAR_LEFT)))
        .withField("classes", classes)
        .withField(
            "borderline",
            Stream.of(BiteTrait.values())
                .filter(t -> analysis.filter(a -> a.borderline().containsKey(t)).isPresent())
                .map(BiteTrait::getKey)
                .toList())
        .withField("notes", outcome.notes())
        .withField(
            "canine_offset_mm",
            createSideFields(
                getMillimetres(BiteDistance.CANINE_RIGHT),
                getMillimetres(BiteDistance.CANINE_LEFT)))
        .withField(
            "canine_classes",
            createSideFields(
                getAngleClass(BiteDistance.CANINE_RIGHT), getAngleClass(BiteDistance.CANINE_LEFT)))
        .withField("lower_crown_height_mm", studyModel.map(StudyModelAnalysis::lowerCrownHeight))
        .withField("crossbite_teeth", transverse.map(BiteMeasures::crossbite))
        .withField("scissor_bite_teeth", transverse.map(BiteMeasures::scissorBite))
        .withField(
            "buccal_overjet_mm",
            studyModel.map(
                s -> OrderedJsonObject.of(s.buccalCusps(), LinearMeasurement::getMillimetres)))
        .withField("little_index_mm", measures.map(BiteMeasures::littleIndex))
        .withField("displacement_mm", measures.map(BiteMeasures::worstDisplacement))
        .withField("bolton_percent", bolton)
        .withField(
            "intercanine_width_mm",
            createJawFields(BiteDistance.UPPER_INTERCANINE, BiteDistance.LOWER_INTERCANINE))
        .withField(
            "intermolar_width_mm",
            createJawFields(BiteDistance.UPPER_INTERMOLAR, BiteDistance.LOWER_INTERMOLAR))
        .withField(
            "tooth_width_mm",
            studyModel.map(
                s -> OrderedJsonObject.of(s.widths(), LinearMeasurement::getMillimetres)))
        .withField(
            "contact_area_mm2",
            contacts.map(map -> OrderedJsonObject.of(map.areas(), area -> area)))
        .withField("occlusal_plane", studyModel.map(BiteJson::createPlaneFields))
        .withField("landmarks", analysis.map(a -> createLandmarkFields(a.landmarks())));
  }

  private Optional<Double> getMillimetres(BiteDistance distance) {
    return studyModel.flatMap(s -> s.getMillimetres(distance));
  }

  private Optional<String> getAngleClass(BiteDistance offset) {
    return analysis.flatMap(a ->
        getMillimetres(offset)
            .map(mm -> OcclusionClassifier.classifyAngle(mm, a.thresholds()).name()));
  }

  private static OrderedJsonObject createSideFields(Optional<?> right, Optional<?> left) {
    return new OrderedJsonObject().withField("right", right).withField("left", left);
  }

  private OrderedJsonObject createJawFields(BiteDistance upper, BiteDistance lower) {
    return new OrderedJsonObject()
        .withField("upper", getMillimetres(upper))
        .withField("lower", getMillimetres(lower));
  }

  private static OrderedJsonObject createPlaneFields(StudyModelAnalysis studyModel) {
    return new OrderedJsonObject()
        .withField("point", studyModel.frame().origin())
        .withField("up", studyModel.frame().z())
        .withField("forward", studyModel.frame().y());
  }

  private static OrderedJsonObject createLandmarkFields(Landmarks landmarks) {
    OrderedJsonObject teeth = new OrderedJsonObject();
    for (Landmarks.Crown tooth : landmarks.teeth()) {
      teeth.withField(toKey(tooth.fdi()), OrderedJsonObject.of(tooth.points(), point -> point));
    }
    return teeth;
  }

  private static String toKey(Object name) {
    return name.toString().toLowerCase(Locale.ROOT);
  }
}
