package cuspid.ui;

import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.jface.layout.GridLayoutFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.ScrolledComposite;
import org.eclipse.swt.layout.FillLayout;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.layout.GridLayout;
import org.eclipse.swt.layout.RowData;
import org.eclipse.swt.layout.RowLayout;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Menu;
import org.eclipse.swt.widgets.MenuItem;

/** Creates consistently styled widgets for the parts. Parents must have a grid layout. */
public final class WidgetFactory {
  /** The CSS classes for text that the style sheets define. */
  public static final String PLAIN = "plain";

  public static final String MUTED = "muted";
  public static final String STRONG = "strong";
  public static final String TITLE = "title";
  public static final String PROBLEM = "problem";

  private static final String CSS_CLASS = "org.eclipse.e4.ui.css.CssClassName";

  private WidgetFactory() {}

  /** Lays out the children of {@code composite} vertically, without spacing. */
  public static Composite applyVerticalLayout(Composite composite) {
    GridLayoutFactory.fillDefaults().spacing(0, 0).applyTo(composite);
    return composite;
  }

  /** Creates a full-width grid with a margin. */
  public static Composite createGrid(Composite parent, int columns, int margin) {
    var grid = new Composite(parent, SWT.NONE);
    GridLayoutFactory.fillDefaults()
        .numColumns(columns)
        .margins(margin, margin)
        .spacing(6, 4)
        .applyTo(grid);
    return fillHorizontally(grid);
  }

  /** Creates a row of controls that wraps when the part is narrow. */
  public static Composite createWrappingRow(Composite parent) {
    var bar = new Composite(parent, SWT.NONE);
    var layout = new RowLayout();
    layout.center = true;
    layout.spacing = 6;
    bar.setLayout(layout);
    return fillHorizontally(bar);
  }

  /** Creates a scrollable column. Call {@link #updateScrollSize} after changing its content. */
  public static Composite createScrolledColumn(Composite parent, int margin) {
    var scrolledComposite = fillBothAxes(new ScrolledComposite(parent, SWT.V_SCROLL));
    // GTK's overlay scrollbar is hidden until hovered, which conceals that the content overflows.
    scrolledComposite.setScrollbarsMode(SWT.NONE);
    Composite content = createGrid(scrolledComposite, 1, margin);
    scrolledComposite.setContent(content);
    scrolledComposite.setExpandHorizontal(true);
    scrolledComposite.setExpandVertical(true);
    scrolledComposite.setShowFocusedControl(true);
    scrolledComposite.addListener(SWT.Resize, _ -> updateScrollSize(content));
    return content;
  }

  public static void updateScrollSize(Composite content) {
    var scrolledComposite = (ScrolledComposite) content.getParent();
    scrolledComposite.setMinHeight(
        content.computeSize(scrolledComposite.getClientArea().width, SWT.DEFAULT).y);
    content.layout(true, true);
  }

  public static void disposeChildren(Composite composite) {
    for (Control child : composite.getChildren()) {
      child.dispose();
    }
  }

  public static <C extends Control> C fillHorizontally(C control) {
    GridDataFactory.fillDefaults()
        .align(SWT.FILL, SWT.CENTER)
        .grab(true, false)
        .hint(40, SWT.DEFAULT)
        .applyTo(control);
    return control;
  }

  public static <C extends Control> C fillBothAxes(C control) {
    GridDataFactory.fillDefaults().grab(true, true).hint(40, 40).applyTo(control);
    return control;
  }

  /** Sets the space above {@code control}. */
  public static <C extends Control> C setTopIndent(int gap, C control) {
    ((GridData) control.getLayoutData()).verticalIndent = gap;
    return control;
  }

  public static void setVisible(Combo combo, boolean visible) {
    setVisible(combo.getParent(), visible);
  }

  public static void setVisible(Control control, boolean visible) {
    if (control.getVisible() != visible) {
      control.setVisible(visible);
      if (control.getLayoutData() instanceof GridData gridData) {
        gridData.exclude = !visible;
      } else {
        var rowData = new RowData();
        rowData.exclude = !visible;
        control.setLayoutData(rowData);
      }
      control.requestLayout();
    }
  }

  public static Label createLabel(Composite parent, String text, String style) {
    var label = new Label(parent, SWT.WRAP);
    label.setData(CSS_CLASS, style);
    label.setText(escapeMnemonics(text));
    return label;
  }

  /** Creates a full-width label that wraps. */
  public static Label createParagraph(Composite parent, String text, String style) {
    return fillHorizontally(createLabel(parent, text, style));
  }

  public static void setText(Label label, String text) {
    if (!label.getText().equals(escapeMnemonics(text))) {
      label.setText(escapeMnemonics(text));
      label.requestLayout();
    }
  }

  /** Escapes ampersands so that SWT does not interpret them as mnemonics. */
  public static String escapeMnemonics(String text) {
    return text.replace("&", "&&");
  }

  public static Button createButton(Composite parent, int style, String text, Runnable action) {
    var button = new Button(parent, style);
    button.setText(text);
    button.addListener(SWT.Selection, _ -> action.run());
    return button;
  }

  /**
   * The combo has its own wrapper composite, since GTK logs warnings for a hidden combo among
   * visible controls.
   */
  public static Combo createCombo(Composite parent, String toolTip, Runnable action) {
    var wrapper = new Composite(parent, SWT.NONE);
    wrapper.setLayout(new FillLayout());
    if (parent.getLayout() instanceof GridLayout) {
      wrapper.setLayoutData(new GridData());
    }
    var combo = new Combo(wrapper, SWT.READ_ONLY);
    combo.setToolTipText(toolTip);
    combo.addListener(SWT.Selection, _ -> action.run());
    return combo;
  }

  /** Sets the items and selection of {@code combo}, if they differ from the current ones. */
  public static void setComboItems(Combo combo, List<String> items, int selectedIndex) {
    if (!List.of(combo.getItems()).equals(items)) {
      combo.setItems(items.toArray(String[]::new));
      combo.requestLayout();
    }
    if (combo.getSelectionIndex() != selectedIndex) {
      combo.select(selectedIndex);
    }
  }

  public static MenuItem createMenuItem(Menu menu, String text, boolean enabled, Runnable action) {
    var item = new MenuItem(menu, SWT.PUSH);
    item.setText(escapeMnemonics(text));
    item.setEnabled(enabled);
    item.addListener(SWT.Selection, _ -> action.run());
    return item;
  }

  /** Creates a menu that is repopulated each time it opens. */
  public static Menu createPopupMenu(Control owner, Consumer<Menu> populator) {
    var menu = new Menu(owner);
    menu.addListener(
        SWT.Show,
        _ -> {
          Stream.of(menu.getItems()).forEach(MenuItem::dispose);
          populator.accept(menu);
        });
    owner.addListener(SWT.Dispose, _ -> menu.dispose());
    return menu;
  }

  /** Converts a YAML key, enum constant or record component name to a caption. */
  public static String toCaption(String name) {
    return name.isEmpty()
        ? name
        : name.substring(0, 1).toUpperCase(Locale.ROOT)
            + name.substring(1).replaceAll("_|(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
  }
}
