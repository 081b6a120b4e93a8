package cuspid.ui.parts;

import cuspid.engine.catalogue.ExperimentTemplate;
import cuspid.engine.catalogue.InstalledExtensions;
import cuspid.engine.catalogue.ShortcutSpec;
import cuspid.io.InputFiles;
import cuspid.ui.Session;
import cuspid.ui.WidgetFactory;
import cuspid.ui.app.DocumentManager;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Link;

/** The welcome page: buttons to open files, the templates, and recent files. */
public final class WelcomePart {
  private static final int CONTENT_WIDTH = 1240;

  private final DocumentManager documentManager;
  private final Composite page;
  private final Composite templateColumn;
  private final Composite recentColumn;
  private List<Object> contentKey = List.of();

  @Inject
  public WelcomePart(Composite parent, DocumentManager documentManager) {
    this.documentManager = documentManager;
    page = WidgetFactory.createScrolledColumn(WidgetFactory.applyVerticalLayout(parent), 24);
    Composite column = WidgetFactory.createGrid(page, 1, 0);
    GridDataFactory.swtDefaults()
        .align(SWT.CENTER, SWT.TOP)
        .grab(true, false)
        .hint(CONTENT_WIDTH, SWT.DEFAULT)
        .applyTo(column);
    WidgetFactory.createParagraph(column, "Cuspid", WidgetFactory.TITLE);
    WidgetFactory.createParagraph(
        column,
        "A research workbench for digital dentistry. Drop a scan on this window to segment and number its teeth.",
        WidgetFactory.MUTED);
    Composite buttons = WidgetFactory.setTopIndent(10, WidgetFactory.createWrappingRow(column));
    WidgetFactory.createButton(buttons, SWT.PUSH, "Open a scan…", documentManager::chooseScans);
    WidgetFactory.createButton(
        buttons, SWT.PUSH, "Open an experiment…", documentManager::chooseExperiment);
    WidgetFactory.createButton(
        buttons, SWT.PUSH, "Open an earlier run…", documentManager::chooseRun);

    Composite columns = WidgetFactory.setTopIndent(14, WidgetFactory.createGrid(column, 2, 0));
    ((GridLayout) columns.getLayout()).horizontalSpacing = 48;
    templateColumn = createColumn(columns, 900);
    recentColumn = createColumn(columns, 280);
    documentManager.getSession().watch(page, this::updateFromSession);
  }

  private void updateFromSession() {
    Session session = documentManager.getSession();
    List<Object> currentKey =
        List.of(
            documentManager.getPreferences().getRecentPaths(),
            session.document().getName(),
            session.catalogue());
    if (!currentKey.equals(contentKey)) {
      contentKey = currentKey;
      populateTemplates();
      populateRecentPaths();
      WidgetFactory.updateScrollSize(page);
    }
  }

  /**
   * The main templates are those of the shortcut commands, and validation-study, the demo's
   * equivalent for the user's scans.
   */
  private void populateTemplates() {
    WidgetFactory.disposeChildren(templateColumn);
    List<String> mainTemplateNames =
        Stream.concat(
                InstalledExtensions.getShortcuts().stream().map(ShortcutSpec::template),
                Stream.of("validation-study"))
            .toList();
    Map<Boolean, List<ExperimentTemplate>> templatesByIsMain =
        documentManager.getSession().catalogue().getTemplates().stream()
            .sorted(Comparator.comparing(template -> mainTemplateNames.indexOf(template.name())))
            .collect(
                Collectors.partitioningBy(template -> mainTemplateNames.contains(template.name())));
    Predicate<ExperimentTemplate> isLab = template -> template.name().startsWith("lab-");
    List<ExperimentTemplate> others = templatesByIsMain.getOrDefault(false, List.of());
    addTemplateGroup("Start from a template", templatesByIsMain.getOrDefault(true, List.of()));
    addTemplateGroup(
        "Teaching labs",
        others.stream()
            .filter(isLab)
            .sorted(Comparator.comparing(ExperimentTemplate::summary))
            .toList());
    addTemplateGroup("Studies and training", others.stream().filter(isLab.negate()).toList());
  }

  private void addTemplateGroup(String title, List<ExperimentTemplate> members) {
    if (members.isEmpty()) {
      return;
    }
    WidgetFactory.setTopIndent(
        templateColumn.getChildren().length == 0 ? 0 : 20,
        WidgetFactory.createParagraph(templateColumn, title, WidgetFactory.STRONG));
    Composite grid = WidgetFactory.createGrid(templateColumn, 2, 0);
    GridLayoutFactory.fillDefaults().numColumns(2).equalWidth(true).spacing(24, 0).applyTo(grid);
    for (ExperimentTemplate template : members) {
      addLink(
          createColumn(grid, 40),
          template.name(),
          template.summary(),
          () -> documentManager.createFromTemplate(template));
    }
  }

  private void populateRecentPaths() {
    WidgetFactory.disposeChildren(recentColumn);
    WidgetFactory.createParagraph(recentColumn, "Recent", WidgetFactory.STRONG);
    if (documentManager.hasExperiment()) {
      addLink(
          recentColumn,
          "Back to " + documentManager.getSession().document().getName(),
          "It is still open.",
          () -> documentManager.setWelcomePageShown(false));
    } else if (documentManager.getPreferences().getRecentPaths().isEmpty()) {
      WidgetFactory.setTopIndent(
          8,
          WidgetFactory.createParagraph(
              recentColumn,
              "Experiments and runs that you open will be listed here.",
              WidgetFactory.MUTED));
    }
    for (Path path : documentManager.getPreferences().getRecentPaths()) {
      addLink(
          recentColumn,
          InputFiles.getFileName(path),
          String.valueOf(path.getParent()),
          () -> documentManager.openPaths(List.of(path)));
    }
  }

  private static Composite createColumn(Composite parent, int width) {
    Composite column = WidgetFactory.createGrid(parent, 1, 0);
    ((GridLayout) column.getLayout()).verticalSpacing = 1;
    GridDataFactory.fillDefaults().grab(true, false).hint(width, SWT.DEFAULT).applyTo(column);
    return column;
  }

  private static void addLink(Composite parent, String name, String detail, Runnable action) {
    var link =
        WidgetFactory.setTopIndent(10, WidgetFactory.fillHorizontally(new Link(parent, SWT.NONE)));
    link.setText("<a>" + WidgetFactory.escapeMnemonics(name).replace('<', '‹') + "</a>");
    link.addListener(SWT.Selection, _ -> action.run());
    WidgetFactory.createParagraph(parent, detail, WidgetFactory.MUTED);
  }
}
