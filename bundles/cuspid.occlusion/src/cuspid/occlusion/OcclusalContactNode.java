package cuspid.occlusion;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.api.Setting;
import cuspid.data.Bite;
import cuspid.data.ContactMap;

/** Maps the occlusal contacts. It is a separate node, since no class depends on it. */
public final class OcclusalContactNode implements CaseNode<OcclusalContactNode.Settings> {
  private static final Input<Bite> BITE = Input.of("bite", Bite.class);
  private static final Output<ContactMap> CONTACTS = Output.of("contacts", ContactMap.class);

  /** The node's settings. */
  public record Settings(
      @Setting(
              value = "0.2",
              unit = "mm",
              min = 0,
              max = 1,
              help = "The maximum gap that counts as contact")
          double touching) {}

  @Override
  public NodeSpec<Settings> spec() {
    return NodeSpec.of(
            "occlusion.contacts",
            Settings.class,
            "Maps each crown's distance from the opposing jaw")
        .in(BITE)
        .out(CONTACTS);
  }

  @Override
  public void run(Settings settings, CaseContext context) {
    context.put(
        CONTACTS, OcclusalContacts.computeContactMap(context.get(BITE), settings.touching()));
  }
}
