import java.nio.file.Path;
import org.eclipse.emf.codegen.ecore.generator.Generator;
import org.eclipse.emf.codegen.ecore.generator.GeneratorAdapterFactory;
import org.eclipse.emf.codegen.ecore.genmodel.GenModel;
import org.eclipse.emf.codegen.ecore.genmodel.GenModelPackage;
import org.eclipse.emf.codegen.ecore.genmodel.generator.GenBaseGeneratorAdapter;
import org.eclipse.emf.codegen.ecore.genmodel.generator.GenModelGeneratorAdapterFactory;
import org.eclipse.emf.common.util.BasicMonitor;
import org.eclipse.emf.common.util.Diagnostic;
import org.eclipse.emf.common.util.URI;
import org.eclipse.emf.ecore.plugin.EcorePlugin;
import org.eclipse.emf.ecore.resource.impl.ResourceSetImpl;
import org.eclipse.emf.ecore.xmi.impl.EcoreResourceFactoryImpl;

/** Runs the EMF code generator outside Eclipse: {@code GenerateModel FILE.genmodel DIRECTORY}. */
final class GenerateModel {
  private GenerateModel() {}

  public static void main(String[] arguments) {
    // The generator writes into a workspace project; the .genmodel calls it "generated".
    EcorePlugin.getPlatformResourceMap().put("generated", uri(arguments[1]).appendSegment(""));
    GeneratorAdapterFactory.Descriptor.Registry.INSTANCE.addDescriptor(
        GenModelPackage.eNS_URI, GenModelGeneratorAdapterFactory.DESCRIPTOR);

    var generator = new Generator();
    generator.setInput(load(uri(arguments[0])));
    Diagnostic outcome =
        generator.generate(
            generator.getInput(), GenBaseGeneratorAdapter.MODEL_PROJECT_TYPE, new BasicMonitor());
    if (outcome.getSeverity() >= Diagnostic.ERROR) {
      throw new IllegalStateException("EMF could not generate the model: " + outcome);
    }
  }

  private static GenModel load(URI file) {
    var files = new ResourceSetImpl();
    files.getPackageRegistry().put(GenModelPackage.eNS_URI, GenModelPackage.eINSTANCE);
    var factories = files.getResourceFactoryRegistry().getExtensionToFactoryMap();
    factories.put("genmodel", new EcoreResourceFactoryImpl());
    factories.put("ecore", new EcoreResourceFactoryImpl());
    var model = (GenModel) files.getResource(file, true).getContents().getFirst();
    model.reconcile();
    model.setCanGenerate(true);
    return model;
  }

  private static URI uri(String path) {
    return URI.createFileURI(Path.of(path).toAbsolutePath().toString());
  }
}
