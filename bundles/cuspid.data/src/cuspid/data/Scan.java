package cuspid.data;

import org.jspecify.annotations.Nullable;

/**
 * One jaw's mesh in file coordinates, with its orientation.
 *
 * @param pose from the file's coordinates to the arch frame; null until the scan is oriented
 * @param jaw null until it is known
 * @param insideOut whether the winding order gives inward normals
 * @param namedJaw the jaw that the file's name or directory indicates, which may be wrong
 * @param debris the faces of components that are disconnected from the jaw
 */
public record Scan(
    Mesh mesh,
    @Nullable Pose pose,
    @Nullable Jaw jaw,
    boolean insideOut,
    @Nullable Jaw namedJaw,
    int[] debris) {

  private static final int[] NO_FACES = {};

  public static Scan of(Mesh mesh) {
    return ofNamedJaw(mesh, null);
  }

  /** Creates an unoriented scan with the jaw that its file name indicates. */
  public static Scan ofNamedJaw(Mesh mesh, @Nullable Jaw namedJaw) {
    return new Scan(mesh, null, null, false, namedJaw, NO_FACES);
  }

  public Scan withOrientation(Pose archPose, Jaw knownJaw, boolean hasInwardNormals) {
    return new Scan(mesh, archPose, knownJaw, hasInwardNormals, namedJaw, debris);
  }

  public Scan withDebris(int[] faces) {
    return new Scan(mesh, pose, jaw, insideOut, namedJaw, faces);
  }

  public Pose requirePose() {
    if (pose == null) {
      throw createNotOrientedError();
    }
    return pose;
  }

  public Jaw requireJaw() {
    if (jaw == null) {
      throw createNotOrientedError();
    }
    return jaw;
  }

  /**
   * Returns the mesh in the arch frame, in millimetres, with outward normals. Debris faces are
   * collapsed, so they occlude no tooth.
   */
  public Mesh upright() {
    Mesh upright = mesh.collapseFaces(debris).transformTo(requirePose());
    return insideOut ? upright.flipWinding() : upright;
  }

  private static CuspidException createNotOrientedError() {
    return new CuspidException("the scan is not oriented: connect it through scan.orient first");
  }
}
