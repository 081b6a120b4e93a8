package cuspid.ui.tests;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.core.runtime.IStatus;
import org.eclipse.core.runtime.Platform;
import org.eclipse.e4.ui.model.application.MApplication;
import org.eclipse.e4.ui.model.application.ui.basic.MPart;
import org.eclipse.e4.ui.model.application.ui.basic.MWindow;
import org.eclipse.e4.ui.workbench.IWorkbench;
import org.eclipse.e4.ui.workbench.modeling.EModelService;
import org.eclipse.equinox.app.IApplication;
import org.eclipse.equinox.app.IApplicationContext;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CLabel;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Image;
import org.eclipse.swt.graphics.ImageData;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Combo;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Link;
import org.eclipse.swt.widgets.Menu;
import org.eclipse.swt.widgets.MenuItem;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.swt.widgets.Text;
import org.eclipse.swt.widgets.ToolBar;
import org.eclipse.swt.widgets.Widget;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;

/**
 * Starts the application on its own UI thread, and drives its widgets with simulated user input.
 */
final class UiTestDriver {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  final Display display;
  final Thread uiThread;

  /** Exceptions from the workbench's code, which Eclipse would only log. */
  final List<String> errors = new CopyOnWriteArrayList<>();

  UiTestDriver() throws Exception {
    Platform.addLogListener((status, _) -> {
      if (status.matches(IStatus.ERROR)) {
        errors.add(status.toString());
      }
    });
    BundleContext bundleContext = FrameworkUtil.getBundle(Platform.class).getBundleContext();
    IApplicationContext context =
        bundleContext.getService(bundleContext.getServiceReference(IApplicationContext.class));
    var application =
        (IApplication)
            Platform.getExtensionRegistry()
                .getExtension(
                    "org.eclipse.core.runtime.applications",
                    "org.eclipse.e4.ui.workbench.swt.E4Application")
                .getConfigurationElements()[0]
                .createExecutableExtension("run");
    var displayFuture = new CompletableFuture<Display>();
    uiThread =
        Thread.ofPlatform()
            .name("window")
            .daemon()
            .start(() -> {
              try {
                displayFuture.complete(Display.getDefault());
                application.start(context);
              } catch (Exception | Error e) {
                displayFuture.completeExceptionally(e);
                errors.add(e.toString());
              }
            });
    display = displayFuture.get();
  }

  <T> T queryUi(Supplier<T> query) {
    return display.syncCall(query::get);
  }

  /** Polls {@code query} until it returns a value. */
  <T> T awaitValue(String description, Supplier<Optional<T>> query) {
    Instant deadline = Instant.now().plus(TIMEOUT);
    while (Instant.now().isBefore(deadline) && errors.isEmpty()) {
      Optional<T> result = queryUi(query);
      if (result.isPresent()) {
        return result.get();
      }
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
    throw new AssertionError(
        "timed out waiting for "
            + description
            + "; errors: "
            + errors
            + "; visible labels: "
            + queryUi(() ->
                Stream.concat(
                        getVisibleControls(Label.class).map(Label::getText),
                        getVisibleControls(CLabel.class).map(CLabel::getText))
                    .toList()));
  }

  void waitUntil(String description, BooleanSupplier condition) {
    awaitValue(description, () -> Optional.of(description).filter(_ -> condition.getAsBoolean()));
  }

  /** Returns once {@code action} has finished or has opened a dialog. */
  void runOnUiThread(Runnable action) {
    display.asyncExec(action);
    display.syncExec(() -> {});
    display.syncExec(() -> {});
  }

  <C extends Control> C findControl(Class<C> type, String description, Predicate<C> predicate) {
    return awaitValue(
        description,
        () ->
            getVisibleControls(type)
                .filter(Control::isEnabled)
                .filter(predicate)
                .reduce((_, last) -> last));
  }

  /** Returns the visible controls of all shells, those of the innermost dialog last. */
  <C extends Control> Stream<C> getVisibleControls(Class<C> type) {
    return Stream.of(display.getShells())
        .sorted(Comparator.comparingInt(UiTestDriver::getNestingDepth))
        .flatMap(UiTestDriver::getDescendants)
        .filter(Control::isVisible)
        .filter(type::isInstance)
        .map(type::cast);
  }

  private static int getNestingDepth(Control control) {
    return control.getParent() == null ? 0 : 1 + getNestingDepth(control.getParent().getShell());
  }

  static Stream<Control> getDescendants(Control control) {
    return Stream.concat(
        Stream.of(control),
        control instanceof Composite parent
            ? Stream.of(parent.getChildren()).flatMap(UiTestDriver::getDescendants)
            : Stream.empty());
  }

  void clickButton(String text) {
    fireSelection(findControl(Button.class, text, button -> button.getText().equals(text)));
  }

  void clickLink(String text) {
    fireSelection(
        findControl(Link.class, text, link -> link.getText().equals("<a>" + text + "</a>")));
  }

  void waitForLabel(String text) {
    findControl(Label.class, text, label -> label.getText().contains(text));
  }

  /** Clicks the toolbar item once it is enabled. */
  void clickToolItem(String name) {
    fireSelection(
        awaitValue(
            name,
            () ->
                getVisibleControls(ToolBar.class)
                    .flatMap(bar -> Stream.of(bar.getItems()))
                    .filter(item ->
                        String.valueOf(item.getToolTipText()).matches(name + "( \\(.*)?")
                            && item.isEnabled())
                    .findFirst()));
  }

  void selectComboItem(String item) {
    Combo combo = findControl(Combo.class, item, candidate -> candidate.indexOf(item) >= 0);
    runOnUiThread(() -> combo.select(combo.indexOf(item)));
    fireSelection(combo);
  }

  /** Enters {@code value} in the field of {@code setting}. */
  void enterSetting(String setting, String value) {
    Control field =
        findControl(
            Control.class,
            setting,
            candidate -> String.valueOf(candidate.getToolTipText()).startsWith(setting + ": "));
    runOnUiThread(() -> {
      if (field instanceof Combo combo) {
        combo.setText(value);
      } else {
        ((Text) field).setText(value);
      }
    });
  }

  /** Selects an item of a control's context menu; {@code path} holds prefixes of the item texts. */
  void selectContextMenuItem(Control control, String... path) {
    fireSelection(
        queryUi(() -> {
          Menu menu = control.getMenu();
          menu.notifyListeners(SWT.Show, new Event());
          MenuItem item = findMenuItem(menu, path[0]);
          return path.length == 1 ? item : findMenuItem(item.getMenu(), path[1]);
        }));
  }

  /** Selects an item from the menu bar. */
  void selectMenuBarItem(String title, String text) {
    Shell window = findControl(Shell.class, "the menu bar", shell -> shell.getMenuBar() != null);
    Menu menu = queryUi(() -> findMenuItem(window.getMenuBar(), title).getMenu());
    runOnUiThread(() -> menu.notifyListeners(SWT.Show, new Event()));
    fireSelection(queryUi(() -> findMenuItem(menu, text)));
  }

  private static MenuItem findMenuItem(Menu menu, String text) {
    return Stream.of(menu.getItems())
        .filter(item -> item.getText().startsWith(text))
        .findFirst()
        .orElseThrow();
  }

  void fireSelection(Widget widget) {
    runOnUiThread(() -> widget.notifyListeners(SWT.Selection, new Event()));
  }

  void clickAt(Control control, Point position) {
    dragMouse(control, position, position);
  }

  void dragMouse(Control control, Point start, Point destination) {
    fireMouseEvent(control, SWT.MouseDown, start);
    fireMouseEvent(control, SWT.MouseMove, destination);
    fireMouseEvent(control, SWT.MouseUp, destination);
  }

  void pressKey(Control control, int modifiers, int keyCode) {
    var event = new Event();
    event.stateMask = modifiers;
    event.keyCode = keyCode;
    runOnUiThread(() -> control.notifyListeners(SWT.KeyDown, event));
  }

  private void fireMouseEvent(Control control, int type, Point position) {
    var event = new Event();
    event.x = position.x;
    event.y = position.y;
    event.button = 1;
    runOnUiThread(() -> control.notifyListeners(type, event));
  }

  /** Captures the on-screen pixels of {@code control}. */
  ImageData captureScreenshot(Control control) {
    var image = new Image(display, control.getSize().x, control.getSize().y);
    var gc = new GC(display);
    Point origin = control.toDisplay(0, 0);
    gc.copyArea(image, origin.x, origin.y);
    gc.dispose();
    ImageData pixels = image.getImageData();
    image.dispose();
    return pixels;
  }

  MPart findPart(String id) {
    IWorkbench workbench =
        awaitValue(
            "the workbench",
            () ->
                getVisibleControls(Shell.class)
                    .flatMap(shell -> Stream.ofNullable(shell.getData("modelElement")))
                    .map(MWindow.class::cast)
                    .map(window -> window.getContext().get(IWorkbench.class))
                    .findFirst());
    MApplication application = workbench.getApplication();
    return queryUi(() ->
        (MPart) application.getContext().get(EModelService.class).find("part." + id, application));
  }
}
