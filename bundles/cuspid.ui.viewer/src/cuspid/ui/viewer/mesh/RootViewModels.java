package cuspid.ui.viewer.mesh;

import static cuspid.data.MissingValues.nullToNan;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Mesh;
import cuspid.data.Resorption;
import cuspid.data.ToothLength;
import cuspid.data.ToothLengths;
import cuspid.data.WholeTeeth;
import cuspid.data.WholeTooth;
import cuspid.render.ColourMap;
import cuspid.render.DentalView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Creates the 3D view models of whole teeth, including roots. */
final class RootViewModels {
  private RootViewModels() {}

  static MeshViewModel of(List<WholeTooth> teeth) {
    List<Mesh> surfaces =
        teeth.stream().map(WholeTooth::surface).filter(mesh -> mesh.faceCount() > 0).toList();
    if (surfaces.isEmpty()) {
      throw new CuspidException("No tooth has a surface to display. See Details for the reason.");
    }
    List<byte[]> labels = new ArrayList<>();
    for (WholeTooth tooth : teeth) {
      labels.add(new byte[tooth.surface().faceCount()]);
      Arrays.fill(labels.getLast(), (byte) getLabel(tooth.fdi()));
    }
    return MeshViewModel.of(surfaces, labels, DentalView.FRONT);
  }

  static MeshViewModel of(ToothLengths lengths, WholeTeeth teeth) {
    Map<Integer, String> annotations = new HashMap<>();
    for (ToothLengths.Entry tooth : lengths.teeth()) {
      ToothLength length = tooth.length();
      annotations.put(
          getLabel(tooth.fdi()),
          formatMillimetres(length == null ? Double.NaN : length.getMillimetres()));
    }
    // A tooth with an unknown number has no text label, so its length goes in the title.
    String unnumberedLength = annotations.get(Fdi.GINGIVA);
    return of(teeth.teeth())
        .withAnnotations(
            unnumberedLength == null ? "Length, in mm" : "Length: " + unnumberedLength + " mm",
            annotations);
  }

  /** The teeth at T0, coloured by the signed distance to their surface at T1. */
  static MeshViewModel of(Resorption resorption) {
    List<WholeTooth> teeth = new ArrayList<>();
    Map<Integer, String> losses = new HashMap<>();
    DoubleStream.Builder deviations = DoubleStream.builder();
    for (Resorption.Change tooth : resorption.teeth()) {

      losses.put(
          tooth.fdi(), formatMillimetres(tooth.isGraded() ? nullToNan(tooth.loss()) : Double.NaN));
      Mesh surface = tooth.surface();
      float[] deviation = tooth.deviation();
      if (surface != null && deviation != null) {
        teeth.add(new WholeTooth(tooth.fdi(), surface, null));
        for (int face = 0; face < surface.faceCount(); face++) {
          deviations.add(deviation[surface.faces()[3 * face]]);
        }
      }
    }
    double[] faceDeviations = deviations.build().toArray();
    return of(teeth)
        .withColourMap(
            "",
            ColourMap.createDiverging(-Resorption.THRESHOLD, Resorption.THRESHOLD),
            face -> faceDeviations[face])
        .withAnnotations("Labels: length loss. Colours: surface deviation. Both in mm.", losses);
  }

  private static int getLabel(@Nullable Integer fdi) {
    return fdi == null ? Fdi.GINGIVA : fdi;
  }

  /** Two decimals, since one would show a loss of 1.96 as 2.0 next to the grade {@code <2}. */
  private static String formatMillimetres(double millimetres) {
    return Double.isNaN(millimetres) ? "withheld" : String.format(Locale.ROOT, "%.2f", millimetres);
  }
}
