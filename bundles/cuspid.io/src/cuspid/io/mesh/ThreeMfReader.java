package cuspid.io.mesh;

import cuspid.data.CuspidException;
import cuspid.data.Mesh;
import cuspid.io.InputLimit;
import cuspid.io.ZipArchive;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/**
 * Reads the build items of a 3MF package, in millimetres, with the production extension's parts.
 */
final class ThreeMfReader {
  private static final String PRODUCTION_NAMESPACE =
      "http://schemas.microsoft.com/3dmanufacturing/production/2015/06";

  private final ZipArchive archive;
  private final SceneFlattener scene;
  private final Map<String, Part> parts = new HashMap<>();

  /** A build item or a component. */
  private record ObjectReference(String partName, String objectId, AffineTransform transform) {}

  private record ModelObject(Mesh mesh, List<ObjectReference> components) {}

  private ThreeMfReader(ZipArchive archive, long fileBytes) {
    this.archive = archive;
    scene = new SceneFlattener(fileBytes);
  }

  static MeshFile readMesh(Path file) throws IOException {
    try (ZipArchive archive = ZipArchive.open(file)) {
      return new ThreeMfReader(archive, Files.size(file)).readBuild();
    }
  }

  /** Reads a package that was itself compressed. A zip reader needs a file, for random access. */
  static MeshFile readMesh(ByteBuffer content) throws IOException {
    Path file = Files.createTempFile("cuspid", ".3mf");
    try {
      return readMesh(Files.write(file, content.array()));
    } finally {
      Files.delete(file);
    }
  }

  private MeshFile readBuild() throws IOException {
    Part model = readPart(readPart("_rels/.rels").rootModelName);
    AffineTransform toMillimetres = AffineTransform.ofScale(model.millimetresPerUnit);
    for (ObjectReference item : model.buildItems) {
      addObject(item, toMillimetres, 0);
    }
    return scene.buildMeshFile("3MF");
  }

  private void addObject(ObjectReference reference, AffineTransform parent, int depth)
      throws IOException {
    scene.visitNode(depth);
    ModelObject object = readPart(reference.partName).objects.get(reference.objectId);
    if (object == null) {
      throw new CuspidException(
          "its object " + BufferTokenizer.quoteForMessage(reference.objectId) + " is not defined");
    }
    AffineTransform transform = parent.compose(reference.transform);
    scene.addInstance(object.mesh, transform);
    for (ObjectReference component : object.components) {
      addObject(component, transform, depth + 1);
    }
  }

  private Part readPart(String path) throws IOException {
    String name = path.replaceFirst("^/", "");
    Part part = parts.get(name);
    if (part != null) {
      return part;
    }
    part = new Part(name);
    parts.put(name, part);
    try {
      SAXParserFactory factory = SAXParserFactory.newDefaultNSInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      SAXParser parser = factory.newSAXParser();
      parser.setProperty("jdk.xml.maxElementDepth", InputLimit.NESTING_DEPTH.getMaximum());
      parser.parse(new ByteArrayInputStream(archive.readEntry(name).array()), part);
      return part;
    } catch (SAXException | ParserConfigurationException | NumberFormatException e) {
      throw new CuspidException("its part " + name + " is not valid 3MF: " + e.getMessage(), e);
    }
  }

  /** The content of a model or relationships part. */
  private static final class Part extends DefaultHandler {
    private final String name;
    private final Map<String, ModelObject> objects = new HashMap<>();
    private final List<ObjectReference> buildItems = new ArrayList<>();
    private String rootModelName = "3D/3dmodel.model";
    private double millimetresPerUnit = 1;

    private String objectId = "";
    private IntArrayList coordinates = new IntArrayList();
    private IntArrayList faces = new IntArrayList();
    private List<ObjectReference> components = new ArrayList<>();

    Part(String name) {
      this.name = name;
    }

    @Override
    public void startElement(String uri, String tag, String qualifiedName, Attributes attributes) {
      // Extensions reuse tag names such as vertex.
      switch (uri.contains("/core/") || uri.endsWith("/relationships") || uri.isEmpty()
          ? tag
          : "") {
        case "vertex" -> {
          for (String axis : List.of("x", "y", "z")) {
            coordinates.addFloat(Double.parseDouble(getAttribute(attributes, axis)));
          }
          InputLimit.VERTICES.checkCount(coordinates.size() / 3);
        }
        case "triangle" -> {
          for (String corner : List.of("v1", "v2", "v3")) {
            faces.add(Integer.parseInt(getAttribute(attributes, corner)));
          }
          InputLimit.FACES.checkCount(faces.size() / 3);
        }
        case "model" ->
            millimetresPerUnit =
                parseUnit(Objects.requireNonNullElse(attributes.getValue("unit"), "millimeter"));
        case "object" -> objectId = getAttribute(attributes, "id");
        case "component" -> addReference(attributes, components);
        case "item" -> addReference(attributes, buildItems);
        case "Relationship" -> {
          if (getAttribute(attributes, "Type").endsWith("/3dmodel")) {
            rootModelName = getAttribute(attributes, "Target");
          }
        }
        default -> {}
      }
    }

    @Override
    public void endElement(String uri, String tag, String qualifiedName) {
      if ("object".equals(tag)) {
        objects.put(
            objectId,
            new ModelObject(new Mesh(coordinates.toFloats(), faces.toArray()), components));
        InputLimit.SCENE_NODES.checkCount(objects.size());
        coordinates = new IntArrayList();
        faces = new IntArrayList();
        components = new ArrayList<>();
      }
    }

    private void addReference(Attributes attributes, List<ObjectReference> references) {
      String matrix = attributes.getValue("transform");
      references.add(
          new ObjectReference(
              Objects.requireNonNullElse(attributes.getValue(PRODUCTION_NAMESPACE, "path"), name),
              getAttribute(attributes, "objectid"),
              matrix == null ? AffineTransform.IDENTITY : parseTransform(matrix)));
      InputLimit.SCENE_NODES.checkCount(references.size());
    }

    private static AffineTransform parseTransform(String matrix) {
      double[] values =
          Stream.of(matrix.strip().split("\\s+")).mapToDouble(Double::parseDouble).toArray();
      if (values.length != 12) {
        throw new CuspidException("a transform has " + values.length + " numbers, expected 12");
      }
      return AffineTransform.ofColumns(values, 3);
    }

    private static double parseUnit(String unit) {
      return switch (unit) {
        case "micron" -> 0.001;
        case "millimeter" -> 1;
        case "centimeter" -> 10;
        case "inch" -> 25.4;
        case "foot" -> 304.8;
        case "meter" -> 1000;
        default ->
            throw new CuspidException("unknown unit " + BufferTokenizer.quoteForMessage(unit));
      };
    }

    private static String getAttribute(Attributes attributes, String name) {
      String value = attributes.getValue(name);
      if (value == null) {
        throw new CuspidException("an element lacks its attribute '" + name + "'");
      }
      return value.strip();
    }
  }
}
