package cuspid.simulate.imaging;

import static cuspid.simulate.anatomy.SdfMath.sampleNoise;

import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Photo;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.geometry.MeshOperations;
import cuspid.render.FaceIdBuffer;
import cuspid.render.OrthographicCamera;
import cuspid.simulate.anatomy.PlacedTooth;
import cuspid.simulate.anatomy.SdfMath;
import cuspid.simulate.anatomy.SoftTissueModel;
import cuspid.simulate.anatomy.VirtualDentition;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Renders the frontal intraoral photograph: teeth in occlusion, lips retracted, on-camera flash.
 */
public final class IntraoralPhotoRenderer {
  /** The distance from the lens to the incisors. */
  private static final double CAMERA_DISTANCE_MM = 170;

  /** The second molars occlude everything posterior to this y. */
  private static final double MIN_VISIBLE_Y = -22;

  private final TissueColours tissueColours;
  private final Pose view;
  private final JawSurface upper;
  private final JawSurface lower;
  private final int upperFaceCount;
  private final Mesh viewSpaceMesh;
  private final float[] normals;
  private final Mesh projected;

  private IntraoralPhotoRenderer(
      VirtualDentition dentition, TissueColours tissueColours, Pose view, double cellSize) {
    this.tissueColours = tissueColours;
    this.view = view;
    upper = new JawSurface(dentition, Jaw.UPPER, 0.15);
    lower = new JawSurface(dentition, Jaw.LOWER, 0.15);
    Mesh upperMesh = upper.extractMesh(cellSize, MIN_VISIBLE_Y, JawSurface.TissueTrimmer.NONE);
    upperFaceCount = upperMesh.faceCount();
    viewSpaceMesh =
        MeshOperations.concatenate(
                upperMesh,
                lower.extractMesh(cellSize, MIN_VISIBLE_Y, JawSurface.TissueTrimmer.NONE))
            .transformTo(view);
    normals = MeshOperations.applyLaplacianSmoothing(viewSpaceMesh, _ -> true, 0.8).vertexNormals();
    float[] points = viewSpaceMesh.vertices().clone();
    for (int i = 0; i < points.length; i += 3) {
      float perspectiveScale = (float) (CAMERA_DISTANCE_MM / (CAMERA_DISTANCE_MM - points[i + 2]));
      points[i] *= perspectiveScale;
      points[i + 1] *= perspectiveScale;
    }
    projected = new Mesh(points, viewSpaceMesh.faces());
  }

  /**
   * Renders a 3:2 image. {@code seed} determines the colours and, with {@code photoIndex}, the
   * framing and lighting.
   */
  public static Photo renderFrontal(
      VirtualDentition dentition, int width, long seed, int photoIndex) {
    RandomGenerator random = new SplittableRandom(seed);
    TissueColours tissueColours = TissueColours.sampleRandom(random);
    double overbite = Objects.requireNonNullElse(dentition.measureBite().overbite(), 0.0);
    LipRetractorModel lips =
        LipRetractorModel.sampleRandom(tissueColours, Math.max(0, -overbite), random);
    random = photoIndex == 0 ? random : new SplittableRandom(random.nextLong() + photoIndex);
    Pose view =
        Pose.of(
            new Vec3(
                random.nextGaussian(0, 0.7), 26, 1 - overbite / 4 + random.nextGaussian(0, 0.5)),
            new Vec3(random.nextGaussian(0, 0.015), 0, 1),
            new Vec3(random.nextGaussian(0, 0.03), 1, random.nextGaussian(0.05, 0.035)),
            1);
    int height = width * 2 / 3;
    double pixelSize = random.nextDouble(66, 74) / width;
    var renderer =
        new IntraoralPhotoRenderer(
            dentition, tissueColours, view, Math.clamp(3 * pixelSize, 0.2, 0.6));
    FaceIdBuffer raster =
        FaceIdBuffer.rasterize(
            renderer.projected, new OrthographicCamera(Pose.IDENTITY, width, height, pixelSize));
    FlashShader shader = new FlashShader(width, height, pixelSize, random);
    for (int row = 0; row < height; row++) {
      for (int column = 0; column < width; column++) {
        double u = (column + 0.5 - width / 2.0) * pixelSize;
        double v = (height / 2.0 - row - 0.5) * pixelSize;
        int face = raster.getFace(column, row);
        shader.shadePixel(
            row * width + column,
            lips.occludesMouth(u, v)
                ? lips.sampleLip(u, v)
                : renderer.sampleIntraoralSurface(face, u, v, lips.sampleCheek(u, v)));
      }
    }
    return shader.createPhoto(random);
  }

  private SurfaceSample sampleIntraoralSurface(int face, double u, double v, SurfaceSample cheek) {
    if (face == FaceIdBuffer.NONE) {
      return cheek;
    }
    Vec3 firstVertex = projected.corner(face, 0);
    Vec3 b = projected.corner(face, 1).minus(firstVertex);
    Vec3 c = projected.corner(face, 2).minus(firstVertex);
    Vec3 offset = new Vec3(u, v, 0).minus(firstVertex);
    double area = b.cross(c).z() + Double.MIN_NORMAL;
    double s = Math.clamp(offset.cross(c).z() / area, 0, 1);
    double t = Math.clamp(b.cross(offset).z() / area, 0, 1 - s);
    Vec3 point = interpolateBarycentric(viewSpaceMesh.vertices(), face, s, t);
    Vec3 normal = interpolateBarycentric(normals, face, s, t).unit();
    Vec3 worldPoint = view.applyInverse(point);
    JawSurface jaw = face < upperFaceCount ? upper : lower;
    SoftTissueModel.SoftTissueColumn column =
        jaw.softTissue.getColumn(worldPoint.x(), worldPoint.y());
    PlacedTooth tooth = jaw.findToothAt(worldPoint.x(), worldPoint.y(), worldPoint.z());
    // Surfaces visible through a gap between the anterior teeth are in their shadow.
    double illumination =
        1
            - 0.75
                * column.getLingualWeight()
                * SdfMath.smoothstep(0.5, 4, column.getDistanceFromTeeth());
    if (tooth != null) {
      Vec3 colour =
          tissueColours.computeToothColour(tooth, worldPoint, column.getDepth(worldPoint.z()));
      return new SurfaceSample(
          point,
          applyBumpMap(normal, worldPoint, 1.3, 0.5, 0.06),
          colour.times(illumination),
          0.7 * illumination);
    }
    // The gingiva blends into the buccal mucosa.
    double cheekWeight =
        SdfMath.smoothstep(3, 8, column.getDistanceFromTeeth()) * (1 - column.getLingualWeight());
    return new SurfaceSample(
        SurfaceSample.lerp(point, cheek.point(), cheekWeight),
        SurfaceSample.lerp(
                applyBumpMap(normal, worldPoint, 2.4, 2.4, 0.13), cheek.normal(), cheekWeight)
            .unit(),
        SurfaceSample.lerp(
            tissueColours.computeGingivaColour(column, worldPoint).times(illumination),
            cheek.colour(),
            cheekWeight),
        0.6 * illumination);
  }

  /** Perikymata and gingival stippling perturb the normal, which breaks up specular highlights. */
  private Vec3 applyBumpMap(
      Vec3 normal, Vec3 position, double frequencyX, double frequencyZ, double strength) {
    double x = position.x() * frequencyX;
    double z = position.z() * frequencyZ;
    int seed = tissueColours.seed();
    Vec3 bump =
        new Vec3(
            sampleNoise(seed + 9, x, position.y(), z),
            sampleNoise(seed + 10, x, position.y(), 2 * z),
            0);
    return normal.plus(bump.times(strength)).unit();
  }

  private Vec3 interpolateBarycentric(float[] vertexValues, int face, double s, double t) {
    int[] corners = viewSpaceMesh.faces();
    return Vec3.at(vertexValues, corners[3 * face])
        .times(1 - s - t)
        .plus(Vec3.at(vertexValues, corners[3 * face + 1]).times(s))
        .plus(Vec3.at(vertexValues, corners[3 * face + 2]).times(t));
  }
}
