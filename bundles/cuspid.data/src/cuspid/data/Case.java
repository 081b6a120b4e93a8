package cuspid.data;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One item of a cohort.
 *
 * @param id unique in its source, and valid as a file stem
 * @param patient null if neither the directory layout nor a case table names one
 * @param dataSet the namespace in which patient names are unique
 * @param groups the case table's other columns, such as {@code crowding: severe}
 * @param timePoint the visit, such as {@code T0}; null if neither the layout nor a table names one
 */
public record Case(
    String id,
    @Nullable String patient,
    String dataSet,
    Map<String, String> groups,
    @Nullable String timePoint) {
  /** Precedes {@code simulated} in a {@code dataSet} if no evidence supports that claim. */
  public static final String UNVERIFIED_PREFIX = "unverified-";

  public Case {
    timePoint = MissingValues.emptyToNull(timePoint);
  }

  public Case(String id, @Nullable String patient, String dataSet, Map<String, String> groups) {
    this(id, patient, dataSet, groups, null);
  }

  public static Case of(String id) {
    return new Case(id, null, "", Map.of());
  }

  public Case withId(String newId) {
    return new Case(newId, patient, dataSet, groups, timePoint);
  }

  public Case withPatient(@Nullable String newPatient) {
    return new Case(id, newPatient, dataSet, groups, timePoint);
  }

  public Case withDataSet(String newDataSet) {
    return new Case(id, patient, newDataSet, groups, timePoint);
  }

  public Case withGroups(Map<String, String> newGroups) {
    return new Case(id, patient, dataSet, newGroups, timePoint);
  }

  public Case withTimePoint(@Nullable String newTimePoint) {
    return new Case(id, patient, dataSet, groups, newTimePoint);
  }

  /** Returns the unit of splits and confidence intervals: the patient if known, else the id. */
  public String getPatientOrId() {
    return patient == null ? id : patient;
  }

  /** Whether this is a virtual patient, whose {@code dataSet} starts with {@code simulated}. */
  public boolean isSimulated() {
    return dataSet.startsWith("simulated");
  }

  /** Whether reports must mark the case as simulated, with or without evidence. */
  public boolean isMarkedSimulated() {
    return isSimulated() || isSimulationUnverified();
  }

  /**
   * Whether the case is marked as simulated without evidence. It counts as real when it is graded,
   * and as simulated when a model is trained on it.
   */
  public boolean isSimulationUnverified() {
    return dataSet.startsWith(UNVERIFIED_PREFIX + "simulated");
  }
}
