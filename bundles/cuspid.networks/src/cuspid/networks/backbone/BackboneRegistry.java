package cuspid.networks.backbone;

import cuspid.data.CuspidException;
import cuspid.data.Sha256;
import cuspid.networks.ResNet;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.core.runtime.IConfigurationElement;
import org.eclipse.core.runtime.IExtensionRegistry;
import org.eclipse.core.runtime.RegistryFactory;

/** Registry of the built-in and contributed backbones, by id. */
public final class BackboneRegistry {
  /**
   * Describes an available backbone.
   *
   * @param repository the Hugging Face repository with ImageNet weights; empty if there is none
   * @param sha256 the hash of its {@code model.safetensors}; empty to use the hash that the hub
   *     reports
   */
  public record BackboneDescriptor(
      String id, Supplier<Backbone> factory, String repository, String sha256) {}

  private static final List<BackboneDescriptor> BUILT_IN =
      List.of(
          new BackboneDescriptor("compact", CompactBackbone::new, "", ""),
          new BackboneDescriptor(
              "resnet18",
              () -> new ResNetBackbone(ResNet.RESNET18_BLOCK_COUNTS, 1),
              "timm/resnet18.a1_in1k",
              "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612"),
          new BackboneDescriptor(
              "resnet34",
              () -> new ResNetBackbone(ResNet.RESNET34_BLOCK_COUNTS, 1),
              "timm/resnet34.a1_in1k",
              "829a220f9529d2b1ffdc8719d3273463001e0daf411eaf1916865d9db62c0ed2"),
          new BackboneDescriptor(
              "resnet50",
              () -> new ResNetBackbone(ResNet.RESNET34_BLOCK_COUNTS, 4),
              "timm/resnet50.a1_in1k",
              "773525d5821de224f8f30c33377b7a795d7863e08522698200d3217d3f2a41bb"),
          new BackboneDescriptor(
              "vgg16",
              Vgg16::new,
              "timm/vgg16.tv_in1k",
              "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8"),
          new BackboneDescriptor(
              "mobilenet-v2",
              InvertedResidualBackbone::createMobileNetV2,
              "timm/mobilenetv2_100.ra_in1k",
              "55ea4fb3a96010b933710ebf44fc965b070d5cd054d3f35e44f2d1320b4a714e"),
          new BackboneDescriptor(
              "efficientnet-b3",
              InvertedResidualBackbone::createEfficientNetB3,
              "timm/efficientnet_b3.ra2_in1k",
              "279d2a53898aa89dab43fd6bd7df9f706aea4cb9cf916223988bbcb8e5850469"),
          new BackboneDescriptor(
              "efficientnet-v2-b3",
              InvertedResidualBackbone::createEfficientNetV2B3,
              "timm/tf_efficientnetv2_b3.in1k",
              ""),
          new BackboneDescriptor(
              "convnext-tiny",
              ConvNext::new,
              "timm/convnext_tiny.fb_in1k",
              "08b9dc9c3a3a29421de7996761e176501896d1ae7fc3085cf56a643772329276"));

  private BackboneRegistry() {}

  public static List<String> getIds() {
    return streamDescriptors().map(BackboneDescriptor::id).toList();
  }

  /** Creates a backbone with uninitialized weights. */
  public static Backbone createBackbone(String id) {
    return getDescriptor(id).factory().get();
  }

  /** Looks up an id or a repository name, ignoring case, hyphens, underscores and spaces. */
  public static BackboneDescriptor getDescriptor(String name) {
    String key = normalizeName(name);
    return streamDescriptors()
        .filter(descriptor -> !key.isEmpty())
        .filter(descriptor ->
            normalizeName(descriptor.id).equals(key)
                || normalizeName(descriptor.repository).equals(key))
        .findFirst()
        .orElseThrow(() ->
            new CuspidException(
                "unknown backbone " + name + "; available: " + String.join(", ", getIds())));
  }

  /**
   * Returns the hash of the jar of a contributed backbone, or an empty string for a built-in one.
   */
  static String computeCodeHash(String id) {
    if (BUILT_IN.stream().anyMatch(descriptor -> descriptor.id.equals(id))) {
      return "";
    }
    try (Backbone backbone = createBackbone(id);
        InputStream jar =
            backbone.getClass().getProtectionDomain().getCodeSource().getLocation().openStream()) {
      return Sha256.of(jar.readAllBytes());
    } catch (IOException e) {
      throw new CuspidException("the code of the backbone " + id + " cannot be read: " + e, e);
    }
  }

  private static String normalizeName(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
  }

  private static Stream<BackboneDescriptor> streamDescriptors() {
    IExtensionRegistry registry = RegistryFactory.getRegistry();
    Stream<IConfigurationElement> contributed =
        registry == null
            ? Stream.empty()
            : Arrays.stream(registry.getConfigurationElementsFor("cuspid.networks.backbones"));
    return Stream.concat(
        BUILT_IN.stream(),
        contributed.map(element ->
            new BackboneDescriptor(
                getAttribute(element, "id"),
                () -> instantiateBackbone(element),
                getAttribute(element, "repository"),
                getAttribute(element, "sha256"))));
  }

  private static String getAttribute(IConfigurationElement element, String name) {
    return Objects.requireNonNullElse(element.getAttribute(name), "");
  }

  private static Backbone instantiateBackbone(IConfigurationElement element) {
    try {
      return (Backbone) element.createExecutableExtension("class");
    } catch (CoreException | ClassCastException e) {
      throw new CuspidException(
          "the backbone "
              + getAttribute(element, "id")
              + " cannot be instantiated: "
              + e.getMessage(),
          e);
    }
  }
}
