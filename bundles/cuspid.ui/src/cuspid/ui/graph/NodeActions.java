package cuspid.ui.graph;

import cuspid.engine.catalogue.NodeType;
import cuspid.model.InvalidExperimentException;
import cuspid.ui.Session;
import cuspid.ui.WidgetFactory;
import cuspid.ui.WorkbenchDialogs;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.eclipse.jface.dialogs.InputDialog;
import org.eclipse.jface.window.Window;
import org.eclipse.swt.SWT;
import org.eclipse.swt.dnd.Clipboard;
import org.eclipse.swt.dnd.TextTransfer;
import org.eclipse.swt.dnd.Transfer;
import org.eclipse.swt.widgets.Menu;
import org.eclipse.swt.widgets.MenuItem;

/** The actions on the selected nodes, shared by menus and key handlers. */
public record NodeActions(Session session) {
  public void copySelection() {
    var clipboard = new Clipboard(session.shell().getDisplay());
    clipboard.setContents(
        new Object[] {session.probe().copyToYaml(session.selection())},
        new Transfer[] {TextTransfer.getInstance()});
    clipboard.dispose();
  }

  public void pasteNodes() {
    var clipboard = new Clipboard(session.shell().getDisplay());
    Object content = clipboard.getContents(TextTransfer.getInstance());
    clipboard.dispose();
    try {
      session.edit("", editing -> session.select(editing.pasteYaml(String.valueOf(content))));
    } catch (InvalidExperimentException _) {
      session.say("The clipboard contains no nodes.");
    }
  }

  public void deleteSelection() {
    session.edit("", editing -> session.selection().forEach(editing::removeNode));
  }

  /** Adds a node, connected to {@code upstreamStep} if present. */
  void addNode(NodeType type, Optional<String> upstreamStep) {
    session.editAndSelect(editing -> editing.addNode(type, upstreamStep));
  }

  void renameSelectedNode() {
    session
        .node()
        .ifPresent(graphNode -> {
          var dialog =
              new InputDialog(
                  session.shell(),
                  "Rename",
                  "Node name (also used in reports):",
                  graphNode.name(),
                  null);
          if (dialog.open() == Window.OK) {
            String name = dialog.getValue().strip();
            WorkbenchDialogs.runOrShowError(
                session.shell(),
                () ->
                    session.editAndSelect(editing -> {
                      editing.renameNode(graphNode.name(), name);
                      return name;
                    }));
          }
        });
  }

  public void fillReplaceMenu(Menu menu) {
    session
        .node()
        .ifPresent(graphNode ->
            addNodeTypeItems(
                menu,
                session.probe().findAlternatives(graphNode.name()),
                type ->
                    session.editAndSelect(editing -> editing.replaceNode(graphNode.name(), type))));
  }

  /** Includes the node's own type, for a comparison with different settings. */
  public void fillCompareMenu(Menu menu) {
    session
        .node()
        .ifPresent(graphNode ->
            addNodeTypeItems(
                menu,
                Stream.concat(
                        session.probe().findAlternatives(graphNode.name()).stream(),
                        Stream.ofNullable(graphNode.type()))
                    .toList(),
                type ->
                    session.editAndSelect(
                        editing -> editing.addComparisonNode(graphNode.name(), type))));
  }

  static void addNodeTypeItems(Menu menu, List<NodeType> types, Consumer<NodeType> action) {
    types.forEach(type ->
        WidgetFactory.createMenuItem(
            menu, type.getId() + "  –  " + type.spec().summary(), true, () -> action.accept(type)));
    if (types.isEmpty()) {
      WidgetFactory.createMenuItem(menu, "No other compatible node is installed", false, () -> {});
    }
  }

  void fillContextMenu(Menu menu) {
    boolean hasSingleSelection = session.node().isPresent();
    boolean hasSelection = !session.selection().isEmpty();
    WidgetFactory.createMenuItem(
        menu,
        "Run to here\tF6",
        hasSelection && !session.runs().isRunning(),
        () -> session.runs().startRun(session.selection()));
    addSubmenu(menu, "Replace with", hasSingleSelection, this::fillReplaceMenu);
    addSubmenu(menu, "Compare with", hasSingleSelection, this::fillCompareMenu);
    WidgetFactory.createMenuItem(
        menu,
        "Inline subgraph",
        session
            .node()
            .filter(graphNode -> session.probe().isSubgraph(graphNode.name()))
            .isPresent(),
        () ->
            session.edit(
                "",
                editor -> session.select(editor.inlineSubgraph(session.selection().getFirst()))));
    new MenuItem(menu, SWT.SEPARATOR);
    WidgetFactory.createMenuItem(menu, "Rename…\tF2", hasSingleSelection, this::renameSelectedNode);
    WidgetFactory.createMenuItem(menu, "Copy\tCtrl+C", hasSelection, this::copySelection);
    WidgetFactory.createMenuItem(menu, "Paste\tCtrl+V", true, this::pasteNodes);
    WidgetFactory.createMenuItem(menu, "Delete\tDelete", hasSelection, this::deleteSelection);
  }

  private static void addSubmenu(
      Menu menu, String text, boolean enabled, Consumer<Menu> populator) {
    var item = new MenuItem(menu, SWT.CASCADE);
    item.setText(text);
    item.setEnabled(enabled);
    item.setMenu(new Menu(item));
    populator.accept(item.getMenu());
  }
}
