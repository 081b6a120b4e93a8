package cuspid.api;

import java.util.List;

/**
 * The static description of a node.
 *
 * @param id a stable identifier, such as {@code yolo.locate}
 * @param summary one line
 * @param citation the method's publication; may be empty
 */
public record NodeSpec<S extends Record>(
    String id,
    Class<S> settings,
    String summary,
    String citation,
    List<Input<?>> inputs,
    List<Output<?>> outputs) {

  public static <S extends Record> NodeSpec<S> of(String id, Class<S> settings, String summary) {
    return new NodeSpec<>(id, settings, summary, "", List.of(), List.of());
  }

  public NodeSpec<S> citing(String source) {
    return new NodeSpec<>(id, settings, summary, source, inputs, outputs);
  }

  public NodeSpec<S> in(Input<?>... ports) {
    return new NodeSpec<>(id, settings, summary, citation, List.of(ports), outputs);
  }

  public NodeSpec<S> out(Output<?>... ports) {
    return new NodeSpec<>(id, settings, summary, citation, inputs, List.of(ports));
  }
}
