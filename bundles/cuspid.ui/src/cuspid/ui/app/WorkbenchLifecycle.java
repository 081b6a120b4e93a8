package cuspid.ui.app;

import cuspid.engine.catalogue.InstalledExtensions;
import cuspid.ui.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.e4.core.contexts.ContextFunction;
import org.eclipse.e4.core.contexts.IEclipseContext;
import org.eclipse.e4.core.services.events.IEventBroker;
import org.eclipse.e4.ui.model.application.MApplication;
import org.eclipse.e4.ui.model.application.ui.basic.MWindow;
import org.eclipse.e4.ui.model.application.ui.menu.MToolBar;
import org.eclipse.e4.ui.workbench.UIEvents;
import org.eclipse.e4.ui.workbench.lifecycle.PostContextCreate;
import org.eclipse.e4.ui.workbench.lifecycle.ProcessAdditions;
import org.eclipse.e4.ui.workbench.modeling.EModelService;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Shell;

/**
 * The application's life cycle handler: completes the application model and registers the session.
 */
public final class WorkbenchLifecycle {

  @PostContextCreate
  public void configureDisplay(Display display) {
    // SWT would lighten a disabled icon, which makes it stand out in the dark theme.
    System.setProperty("org.eclipse.swt.image.disablement", "desaturated");
    display.setDarkThemePreferred(new WorkbenchPreferences().isDarkTheme());
  }

  @ProcessAdditions
  public void completeModel(
      MApplication application, EModelService modelService, IEventBroker eventBroker) {
    MWindow window = application.getChildren().getFirst();
    Runnable closeAction = () -> ((Shell) window.getWidget()).close();

    var layout = new PerspectiveLayout(application, modelService);
    MenuBuilder.buildMenus(
        application,
        window,
        (MToolBar) modelService.find("tools", window),
        WorkbenchCommand.createAll(closeAction, layout));
    layout.initialisePerspectives();

    // Created lazily: the session needs the shell, which exists only when the first part requests
    // either object.
    IEclipseContext context = application.getContext();
    List<DocumentManager> instanceHolder = new ArrayList<>();
    Supplier<DocumentManager> documentManagerSupplier =
        () -> {
          if (instanceHolder.isEmpty()) {
            instanceHolder.add(
                new DocumentManager(
                    new Session(
                        (Shell) window.getWidget(), InstalledExtensions.createCatalogue())));
          }
          return instanceHolder.getFirst();
        };
    context.set(DocumentManager.class.getName(), createLazyValue(documentManagerSupplier));
    context.set(
        Session.class.getName(), createLazyValue(() -> documentManagerSupplier.get().getSession()));
    eventBroker.subscribe(
        UIEvents.UILifeCycle.APP_STARTUP_COMPLETE,
        _ -> new WindowController(documentManagerSupplier.get(), window).initialiseWindow());
  }

  private static ContextFunction createLazyValue(Supplier<?> supplier) {
    return new ContextFunction() {
      @Override
      public Object compute(IEclipseContext context, String key) {
        return supplier.get();
      }
    };
  }
}
