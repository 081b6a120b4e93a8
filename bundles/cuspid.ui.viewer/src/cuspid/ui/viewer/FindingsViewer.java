package cuspid.ui.viewer;

import cuspid.data.Block;
import cuspid.data.Findings;
import cuspid.data.Table;
import cuspid.render.chart.Charts;
import cuspid.ui.ChartCanvas;
import cuspid.ui.SortableTable;
import cuspid.ui.SwtImages;
import cuspid.ui.Viewer;
import cuspid.ui.WidgetFactory;
import jakarta.inject.Inject;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.ScrolledComposite;
import org.eclipse.swt.graphics.ImageData;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.layout.RowData;
import org.eclipse.swt.layout.RowLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Canvas;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;

/** Displays a study's findings by section, with the same tables and charts as its report. */
public final class FindingsViewer implements Viewer {
  private static final int MAX_VISIBLE_LINES = 40;
  private static final int IMAGE_WIDTH = 250;

  private final Combo sectionCombo;
  private final Composite page;
  private Findings findings = new Findings("", "", List.of());

  @Inject
  public FindingsViewer(Composite parent) {
    Composite toolBar = WidgetFactory.createWrappingRow(parent);
    WidgetFactory.createLabel(toolBar, "  Section", WidgetFactory.PLAIN);
    sectionCombo = WidgetFactory.createCombo(toolBar, "Section to display", this::populatePage);
    page = WidgetFactory.createScrolledColumn(parent, 10);
  }

  @Override
  public Runnable load(Shown shown) {
    return () -> {
      findings = (Findings) shown.value();
      List<String> titles = findings.sections().stream().map(Findings.Section::title).toList();
      WidgetFactory.setComboItems(
          sectionCombo, titles, Math.max(0, titles.indexOf(sectionCombo.getText())));
      populatePage();
    };
  }

  private void populatePage() {
    WidgetFactory.disposeChildren(page);
    if (!findings.caveat().isEmpty()) {
      WidgetFactory.createParagraph(page, findings.caveat(), WidgetFactory.PROBLEM);
    }
    findings.sections().stream()
        .skip(Math.max(0, sectionCombo.getSelectionIndex()))
        .limit(1)
        .flatMap(section -> section.blocks().stream())
        .filter(block -> !block.equals(new Block.Notice(findings.caveat())))
        .forEach(block -> addBlock(page, block));
    int nextIndex = sectionCombo.getSelectionIndex() + 1;
    if (nextIndex < sectionCombo.getItemCount()) {
      WidgetFactory.createButton(
          WidgetFactory.setTopIndent(8, WidgetFactory.createWrappingRow(page)),
          SWT.PUSH,
          "Next: " + WidgetFactory.escapeMnemonics(sectionCombo.getItem(nextIndex)),
          () -> {
            sectionCombo.select(nextIndex);
            populatePage();
          });
    }
    WidgetFactory.updateScrollSize(page);
    ((ScrolledComposite) page.getParent()).setOrigin(0, 0);
  }

  private void addBlock(Composite parent, Block block) {
    switch (block) {
      case Block.Text(var text) -> addText(parent, text, WidgetFactory.PLAIN);
      case Block.Notice(var text) -> addText(parent, text, WidgetFactory.PROBLEM);
      case Block.Listing(var text) -> addText(parent, text, WidgetFactory.MUTED);
      case Block.Grid grid -> {
        addText(parent, grid.caption(), WidgetFactory.STRONG);
        addTable(parent, grid.table());
        addText(parent, grid.footnote(), WidgetFactory.MUTED);
      }
      case Block.Figure(var caption, var panels) -> {
        addText(parent, caption, WidgetFactory.STRONG);
        for (Block.Panel panel : panels) {
          var chart = new ChartCanvas(parent);
          ((GridData) WidgetFactory.fillHorizontally(chart.getCanvas()).getLayoutData())
                  .heightHint =
              Charts.size(panel.chart()).height;
          chart.setChart(panel.chart(), findings.caveat());
        }
      }
      case Block.Gallery gallery -> addGallery(parent, gallery);
      case Block.Card(var name, var card) -> {
        addText(parent, "Model " + name, WidgetFactory.STRONG);
        addTable(parent, DetailsViewer.toTable(card));
      }
      case Block.Folded(var title, var blocks) -> {
        Button toggle =
            WidgetFactory.createButton(
                parent, SWT.TOGGLE, WidgetFactory.escapeMnemonics(title) + " ▾", () -> {});
        Composite collapsibleContent = WidgetFactory.createGrid(parent, 1, 0);
        toggle.addListener(
            SWT.Selection,
            _ -> {
              WidgetFactory.disposeChildren(collapsibleContent);
              blocks.stream()
                  .filter(_ -> toggle.getSelection())
                  .forEach(child -> addBlock(collapsibleContent, child));
              WidgetFactory.updateScrollSize(page);
            });
      }
    }
  }

  private static void addText(Composite parent, String text, String style) {
    if (!text.isEmpty()) {
      WidgetFactory.setTopIndent(6, WidgetFactory.createParagraph(parent, text, style));
    }
  }

  private static void addTable(Composite parent, Table table) {
    var sortableTable = new SortableTable(parent);
    sortableTable.setContent(table.columns(), table.rows());
    long lineCount =
        table.rows().stream()
            .mapToLong(row -> row.stream().mapToLong(cell -> cell.lines().count()).max().orElse(1))
            .sum();
    int height =
        sortableTable.getTable().getItemHeight()
            * (Math.clamp(lineCount, 1, MAX_VISIBLE_LINES) + 1);
    ((GridData) WidgetFactory.fillHorizontally(sortableTable.getTable()).getLayoutData())
            .heightHint =
        height;
  }

  private static void addGallery(Composite parent, Block.Gallery gallery) {
    addText(parent, gallery.title(), WidgetFactory.STRONG);
    Composite row = WidgetFactory.createWrappingRow(parent);
    ((RowLayout) row.getLayout()).center = false;
    for (Block.Image image : gallery.images()) {
      Composite cell = WidgetFactory.createGrid(row, 1, 0);
      cell.setLayoutData(new RowData(IMAGE_WIDTH, SWT.DEFAULT));
      if (image.png() != null) {
        var data = new ImageData(new ByteArrayInputStream(image.png()));
        Canvas canvas = WidgetFactory.fillHorizontally(new Canvas(cell, SWT.DOUBLE_BUFFERED));
        ((GridData) canvas.getLayoutData()).heightHint = IMAGE_WIDTH * data.height / data.width;
        canvas.addListener(
            SWT.Paint, event -> SwtImages.drawImage(event.gc, data, canvas.getClientArea()));
      }
      WidgetFactory.createParagraph(cell, image.caption(), WidgetFactory.MUTED);
    }
    Composite legend = WidgetFactory.createWrappingRow(parent);
    for (Block.Swatch swatch : gallery.legend()) {
      var swatchCanvas = new Canvas(legend, SWT.NONE);
      swatchCanvas.setLayoutData(new RowData(14, 14));
      swatchCanvas.addListener(
          SWT.Paint,
          event -> {
            event.gc.setBackground(SwtImages.toColour(swatch.rgb()));
            event.gc.fillRectangle(swatchCanvas.getClientArea());
          });
      WidgetFactory.createLabel(legend, swatch.meaning(), WidgetFactory.PLAIN);
    }
  }
}
