package cuspid.engine.plugin;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.FrameworkWiring;

/** Explains why a bundle does not resolve, without OSGi's filter syntax. */
public final class UnresolvedRequirements {
  private static final Pattern NAME_PATTERN = Pattern.compile("\\(osgi\\.[\\w.]+=([^()]+)\\)");
  private static final Pattern MIN_VERSION_PATTERN =
      Pattern.compile("(?<!!)\\([\\w-]*version>?=([^()]+)\\)");
  private static final Pattern MAX_VERSION_PATTERN =
      Pattern.compile("!\\([\\w-]*version>=([^()]+)\\)");

  private UnresolvedRequirements() {}

  public static String formatMessage(BundleRevision bundle, FrameworkWiring framework) {
    List<String> requirements =
        bundle.getDeclaredRequirements(null).stream()
            .filter(requirement ->
                !requirement.getDirectives().containsKey("resolution") || isMandatory(requirement))
            .filter(requirement ->
                framework.findProviders(requirement).stream()
                    .noneMatch(provider -> canSatisfy(provider, requirement)))
            .map(UnresolvedRequirements::formatRequirement)
            .toList();
    if (requirements.isEmpty()) {
      return "it requires package versions that conflict";
    }
    return "it has unresolved requirements: "
        + requirements.stream().limit(3).collect(Collectors.joining("; "))
        + (requirements.size() > 3 ? "; and " + (requirements.size() - 3) + " more" : "")
        + ". Build it for this version of Cuspid, or first install the plug-in that it depends on";
  }

  private static boolean isMandatory(BundleRequirement requirement) {
    return "mandatory".equals(requirement.getDirectives().get("resolution"));
  }

  private static boolean canSatisfy(BundleCapability capability, BundleRequirement requirement) {
    return capability.getRevision().equals(requirement.getRevision())
        || capability.getRevision().getBundle().getState() != Bundle.INSTALLED;
  }

  private static String formatRequirement(BundleRequirement requirement) {
    String filter =
        Objects.toString(requirement.getDirectives().get("filter"), requirement.getNamespace());
    Matcher name = NAME_PATTERN.matcher(filter);
    Matcher minVersion = MIN_VERSION_PATTERN.matcher(filter);
    Matcher maxVersion = MAX_VERSION_PATTERN.matcher(filter);
    if (!name.find()) {
      return filter;
    }
    return name.group(1)
        + (minVersion.find() ? " from version " + minVersion.group(1) : "")
        + (maxVersion.find() ? " below " + maxVersion.group(1) : "");
  }
}
