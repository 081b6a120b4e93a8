package cuspid.ui.viewer.mesh;

import static org.lwjgl.opengl.GL21.GL_ARRAY_BUFFER;
import static org.lwjgl.opengl.GL21.GL_BGRA;
import static org.lwjgl.opengl.GL21.GL_BYTE;
import static org.lwjgl.opengl.GL21.GL_COLOR_ARRAY;
import static org.lwjgl.opengl.GL21.GL_COLOR_BUFFER_BIT;
import static org.lwjgl.opengl.GL21.GL_DEPTH_BUFFER_BIT;
import static org.lwjgl.opengl.GL21.GL_DEPTH_TEST;
import static org.lwjgl.opengl.GL21.GL_FLOAT;
import static org.lwjgl.opengl.GL21.GL_FRAGMENT_SHADER;
import static org.lwjgl.opengl.GL21.GL_LINES;
import static org.lwjgl.opengl.GL21.GL_LINK_STATUS;
import static org.lwjgl.opengl.GL21.GL_MODELVIEW;
import static org.lwjgl.opengl.GL21.GL_NORMAL_ARRAY;
import static org.lwjgl.opengl.GL21.GL_PROJECTION;
import static org.lwjgl.opengl.GL21.GL_STATIC_DRAW;
import static org.lwjgl.opengl.GL21.GL_TRIANGLES;
import static org.lwjgl.opengl.GL21.GL_UNSIGNED_BYTE;
import static org.lwjgl.opengl.GL21.GL_UNSIGNED_INT_8_8_8_8_REV;
import static org.lwjgl.opengl.GL21.GL_VERSION;
import static org.lwjgl.opengl.GL21.GL_VERTEX_ARRAY;
import static org.lwjgl.opengl.GL21.GL_VERTEX_SHADER;
import static org.lwjgl.opengl.GL21.glAttachShader;
import static org.lwjgl.opengl.GL21.glBegin;
import static org.lwjgl.opengl.GL21.glBindBuffer;
import static org.lwjgl.opengl.GL21.glBufferData;
import static org.lwjgl.opengl.GL21.glClear;
import static org.lwjgl.opengl.GL21.glClearColor;
import static org.lwjgl.opengl.GL21.glColor3ub;
import static org.lwjgl.opengl.GL21.glColorPointer;
import static org.lwjgl.opengl.GL21.glCompileShader;
import static org.lwjgl.opengl.GL21.glCreateProgram;
import static org.lwjgl.opengl.GL21.glCreateShader;
import static org.lwjgl.opengl.GL21.glDeleteBuffers;
import static org.lwjgl.opengl.GL21.glDisable;
import static org.lwjgl.opengl.GL21.glDrawArrays;
import static org.lwjgl.opengl.GL21.glDrawPixels;
import static org.lwjgl.opengl.GL21.glEnable;
import static org.lwjgl.opengl.GL21.glEnableClientState;
import static org.lwjgl.opengl.GL21.glEnd;
import static org.lwjgl.opengl.GL21.glGenBuffers;
import static org.lwjgl.opengl.GL21.glGetProgramInfoLog;
import static org.lwjgl.opengl.GL21.glGetProgrami;
import static org.lwjgl.opengl.GL21.glGetString;
import static org.lwjgl.opengl.GL21.glLineWidth;
import static org.lwjgl.opengl.GL21.glLinkProgram;
import static org.lwjgl.opengl.GL21.glLoadIdentity;
import static org.lwjgl.opengl.GL21.glLoadMatrixd;
import static org.lwjgl.opengl.GL21.glMatrixMode;
import static org.lwjgl.opengl.GL21.glNormalPointer;
import static org.lwjgl.opengl.GL21.glOrtho;
import static org.lwjgl.opengl.GL21.glPixelZoom;
import static org.lwjgl.opengl.GL21.glReadPixels;
import static org.lwjgl.opengl.GL21.glShaderSource;
import static org.lwjgl.opengl.GL21.glUseProgram;
import static org.lwjgl.opengl.GL21.glVertex3d;
import static org.lwjgl.opengl.GL21.glVertexPointer;
import static org.lwjgl.opengl.GL21.glViewport;
import static org.lwjgl.opengl.GL21.glWindowPos2i;

import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Vec3;
import cuspid.render.ColourPalette;
import cuspid.render.MeshScene;
import cuspid.render.OrthographicCamera;
import cuspid.render.RgbImage;
import cuspid.ui.SwtImages;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.Color;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.opengl.GLCanvas;
import org.eclipse.swt.opengl.GLData;
import org.eclipse.swt.widgets.Canvas;
import org.eclipse.swt.widgets.Composite;
import org.lwjgl.opengl.GL;
import org.lwjgl.opengl.GLCapabilities;

/** Renders with OpenGL 2.1, the highest version available to an SWT canvas on macOS. */
final class OpenGlRenderer implements ViewportRenderer {
  private static final String VERTEX_SHADER_SOURCE =
      """
      #version 120
      varying vec3 normal;
      void main() {
        normal = gl_NormalMatrix * gl_Normal;
        gl_FrontColor = gl_Color;
        gl_Position = ftransform();
      }
      """;

  /** Lighting is two-sided, since scans have either winding order. */
  private static final String FRAGMENT_SHADER_SOURCE =
      """
      #version 120
      varying vec3 normal;
      void main() {
        vec3 n = normalize(normal.z < 0.0 ? -normal : normal);
        float key = max(dot(n, vec3(-0.4, 0.55, 0.73)), 0.0);
        float glint = pow(max(dot(n, vec3(-0.215, 0.296, 0.931)), 0.0), 34.0);
        gl_FragColor = vec4(gl_Color.rgb * (0.34 + 0.34 * n.z + 0.42 * key) + 0.12 * glint, 1.0);
      }
      """;

  /**
   * If the cosine between a vertex normal and the face normal is below this, the face normal is
   * used.
   */
  private static final double CREASE_COSINE = 0.7;

  private final GLCanvas canvas;
  private final GLCapabilities capabilities;
  private final int program;

  /** The vertex buffer object of each vertex, normal or colour array drawn in the last frame. */
  private final Map<Object, Integer> buffers = new IdentityHashMap<>();

  private final Set<Object> usedArrays = Collections.newSetFromMap(new IdentityHashMap<>());

  /**
   * {@code sampleCount} is the multisampling level, or 0 for none. Throws if no matching OpenGL 2.1
   * context is available.
   */
  OpenGlRenderer(Composite parent, int sampleCount) {
    var data = new GLData();
    data.doubleBuffer = true;
    data.depthSize = 24;
    data.sampleBuffers = Integer.signum(sampleCount);
    data.samples = sampleCount;
    canvas = new GLCanvas(parent, SWT.NO_BACKGROUND, data);
    canvas.setCurrent();
    capabilities = GL.createCapabilities();
    if (!capabilities.OpenGL21) {
      throw new CuspidException("the driver supports only OpenGL " + glGetString(GL_VERSION));
    }
    program = glCreateProgram();
    Map.of(GL_VERTEX_SHADER, VERTEX_SHADER_SOURCE, GL_FRAGMENT_SHADER, FRAGMENT_SHADER_SOURCE)
        .forEach((shaderType, source) -> {
          int shader = glCreateShader(shaderType);
          glShaderSource(shader, source);
          glCompileShader(shader);
          glAttachShader(program, shader);
        });
    glLinkProgram(program);
    if (glGetProgrami(program, GL_LINK_STATUS) == 0) {
      throw new CuspidException(glGetProgramInfoLog(program));
    }
  }

  @Override
  public Canvas canvas() {
    return canvas;
  }

  @Override
  public void paintFrame(RenderFrame frame, GC gc) {
    drawFrame(frame);
    canvas.swapBuffers();
  }

  @Override
  public RgbImage captureImage(RenderFrame frame) {
    drawFrame(frame);
    var picture = new RgbImage(frame.width(), frame.height(), 0);
    int[] row = new int[frame.width()];
    for (int y = 0; y < frame.height(); y++) {
      glReadPixels(
          0, frame.height() - 1 - y, row.length, 1, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, row);
      for (int x = 0; x < row.length; x++) {
        picture.getPixels()[y * row.length + x] = row[x] & 0xffffff;
      }
    }
    return picture;
  }

  private void drawFrame(RenderFrame frame) {
    canvas.setCurrent();
    GL.setCapabilities(capabilities);
    Color background = SwtImages.toColour(frame.background());
    glClearColor(
        background.getRed() / 255f, background.getGreen() / 255f, background.getBlue() / 255f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    usedArrays.clear();
    for (PaneTile tile : frame.tiles()) {
      OrthographicCamera camera = tile.camera();
      glViewport(
          tile.x(), frame.height() - tile.y() - camera.height(), camera.width(), camera.height());
      loadCameraMatrices(camera, frame.boundingRadius());
      drawSurface(tile.pane().scene());
      glLineWidth(Math.max(2, camera.width() / 400f));
      tile.pane().boxes().forEach(OpenGlRenderer::drawBoundingBox);
    }
    buffers.keySet().stream()
        .filter(array -> !usedArrays.contains(array))
        .map(buffers::get)
        .forEach(buffer -> glDeleteBuffers(buffer));
    buffers.keySet().retainAll(usedArrays);
    glDisable(GL_DEPTH_TEST);
    glViewport(0, 0, frame.width(), frame.height());
    glPixelZoom(1, -1);
    for (TextOverlay overlay : frame.overlays()) {
      glWindowPos2i(overlay.x(), frame.height() - overlay.y());
      glDrawPixels(
          overlay.picture().getWidth(),
          overlay.picture().getHeight(),
          GL_BGRA,
          GL_UNSIGNED_INT_8_8_8_8_REV,
          overlay.picture().getPixels());
    }
  }

  private static void loadCameraMatrices(OrthographicCamera camera, double boundingRadius) {
    double halfWidth = camera.width() * camera.pixelSize() / 2;
    double halfHeight = camera.height() * camera.pixelSize() / 2;
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glOrtho(
        -halfWidth, halfWidth, -halfHeight, halfHeight, -4 * boundingRadius, 4 * boundingRadius);
    Pose pose = camera.pose();
    double[] matrix = new double[16];
    List<Vec3> columns =
        List.of(
            pose.rotate(Vec3.X).times(pose.scale()),
            pose.rotate(Vec3.Y).times(pose.scale()),
            pose.rotate(Vec3.Z).times(pose.scale()),
            pose.apply(Vec3.ZERO));
    for (int i = 0; i < 4; i++) {
      matrix[4 * i] = columns.get(i).x();
      matrix[4 * i + 1] = columns.get(i).y();
      matrix[4 * i + 2] = columns.get(i).z();
    }
    matrix[15] = 1;
    glMatrixMode(GL_MODELVIEW);
    glLoadMatrixd(matrix);
  }

  /** Vertices are duplicated per face, since colours are per face. */
  private void drawSurface(MeshScene scene) {
    int cornerCount = scene.getMesh().faces().length;
    glUseProgram(program);
    IntStream.of(GL_VERTEX_ARRAY, GL_NORMAL_ARRAY, GL_COLOR_ARRAY)
        .forEach(array -> glEnableClientState(array));
    bindBuffer(scene.getNormals(), 16L * cornerCount, out -> putCorners(scene, out));
    glVertexPointer(3, GL_FLOAT, 16, 0);
    glNormalPointer(GL_BYTE, 16, 12);
    bindBuffer(
        scene.getColours(),
        4L * cornerCount,
        out -> {
          out.order(ByteOrder.BIG_ENDIAN);
          for (int rgb : scene.getColours()) {
            out.putInt(rgb << 8).putInt(rgb << 8).putInt(rgb << 8);
          }
        });
    glColorPointer(4, GL_UNSIGNED_BYTE, 0, 0);
    glDrawArrays(GL_TRIANGLES, 0, cornerCount);
    glUseProgram(0);
  }

  private static void putCorners(MeshScene scene, ByteBuffer out) {
    Mesh mesh = scene.getMesh();
    float[] vertices = mesh.vertices();
    for (int face = 0; face < mesh.faceCount(); face++) {
      Vec3 faceNormal = mesh.areaVector(face).unit();
      for (int corner = 0; corner < 3; corner++) {
        int vertex = mesh.faces()[3 * face + corner];
        Vec3 vertexNormal = Vec3.at(scene.getNormals(), vertex);
        Vec3 normal =
            (vertexNormal.dot(faceNormal) < CREASE_COSINE ? faceNormal : vertexNormal)
                .times(Byte.MAX_VALUE);
        out.putFloat(vertices[3 * vertex])
            .putFloat(vertices[3 * vertex + 1])
            .putFloat(vertices[3 * vertex + 2]);
        out.put((byte) normal.x()).put((byte) normal.y()).put((byte) normal.z()).put((byte) 0);
      }
    }
  }

  private void bindBuffer(Object array, long byteCount, Consumer<ByteBuffer> writer) {
    usedArrays.add(array);
    glBindBuffer(
        GL_ARRAY_BUFFER,
        buffers.computeIfAbsent(
            array,
            _ -> {
              int buffer = glGenBuffers();
              try (Arena arena = Arena.ofConfined()) {
                ByteBuffer content =
                    arena.allocate(byteCount).asByteBuffer().order(ByteOrder.nativeOrder());
                writer.accept(content);
                glBindBuffer(GL_ARRAY_BUFFER, buffer);
                glBufferData(GL_ARRAY_BUFFER, content.flip(), GL_STATIC_DRAW);
              }
              return buffer;
            }));
  }

  private static void drawBoundingBox(MeshViewModel.ToothBoundingBox box) {
    Color colour = SwtImages.toColour(ColourPalette.getToothColour(box.fdi()));
    glColor3ub((byte) colour.getRed(), (byte) colour.getGreen(), (byte) colour.getBlue());
    glBegin(GL_LINES);
    box.getEdgeEndpoints()
        .forEach(endpoint -> glVertex3d(endpoint.x(), endpoint.y(), endpoint.z()));
    glEnd();
  }
}
