package cuspid.ui.app;

import java.util.List;
import org.eclipse.e4.ui.model.application.MApplication;
import org.eclipse.e4.ui.model.application.ui.MUIElement;
import org.eclipse.e4.ui.model.application.ui.advanced.MPerspective;
import org.eclipse.e4.ui.model.application.ui.advanced.MPerspectiveStack;
import org.eclipse.e4.ui.model.application.ui.basic.MWindow;
import org.eclipse.e4.ui.workbench.IPresentationEngine;
import org.eclipse.e4.ui.workbench.modeling.EModelService;
import org.eclipse.e4.ui.workbench.modeling.EPartService;

/**
 * The layout of the experiment perspective, whose default is a snippet of the application model.
 */
record PerspectiveLayout(MApplication application, EModelService modelService) {
  static final String PERSPECTIVE_ID = "page.experiment";

  /**
   * Selects the welcome page, and adds the default experiment perspective unless a saved one
   * exists.
   */
  void initialisePerspectives() {
    if (modelService.find(PERSPECTIVE_ID, getWindow()) == null) {
      addDefaultPerspective();
    }
    getPerspectiveStack().setSelectedElement(getPerspectiveStack().getChildren().getFirst());
  }

  void resetLayout(DocumentManager documentManager) {
    if (!documentManager.getSession().endDraft()) {
      return;
    }
    var oldPerspective = (MPerspective) modelService.find(PERSPECTIVE_ID, getWindow());
    // While a part is maximised, the other parts are in the window trim, which would retain them.
    modelService
        .findElements(
            oldPerspective, null, MUIElement.class, List.of(IPresentationEngine.MAXIMIZED))
        .forEach(stack -> stack.getTags().remove(IPresentationEngine.MAXIMIZED));
    getWindow()
        .getContext()
        .get(EPartService.class)
        .switchPerspective(getPerspectiveStack().getChildren().getFirst());
    modelService.deleteModelElement(oldPerspective);
    addDefaultPerspective();
    documentManager.getSession().changed();
  }

  private void addDefaultPerspective() {
    getPerspectiveStack()
        .getChildren()
        .add((MPerspective) modelService.cloneSnippet(application, PERSPECTIVE_ID, getWindow()));
  }

  private MWindow getWindow() {
    return application.getChildren().getFirst();
  }

  private MPerspectiveStack getPerspectiveStack() {
    return (MPerspectiveStack) modelService.find("pages", getWindow());
  }
}
