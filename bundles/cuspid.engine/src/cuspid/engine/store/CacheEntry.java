package cuspid.engine.store;

import java.util.List;
import java.util.Map;

/**
 * The cached result of one invocation.
 *
 * @param outputs the hash of the value of each port that was set; an empty string for a source
 * @param blobs the hashes of all blobs that those values need
 * @param files the hash of each written file, by its path in the task's directory
 */
public record CacheEntry(
    Map<String, String> outputs,
    List<String> blobs,
    Map<String, String> files,
    double seconds,
    InvocationMetadata metadata) {

  public static final CacheEntry EMPTY =
      new CacheEntry(
          Map.of(),
          List.of(),
          Map.of(),
          0,
          new InvocationMetadata(List.of(), Map.of(), Map.of(), Map.of(), ""));

  /**
   * What an invocation reported besides its values.
   *
   * @param withheldReasons why ports have no value, by port name
   * @param failedCases why a gathering node failed cases, by case id
   * @param curves the plotted x, y points
   * @param experiment the experiment's YAML, if the node requested it
   */
  public record InvocationMetadata(
      List<String> notes,
      Map<String, String> withheldReasons,
      Map<String, String> failedCases,
      Map<String, List<double[]>> curves,
      String experiment) {}
}
