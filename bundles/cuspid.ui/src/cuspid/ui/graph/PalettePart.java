package cuspid.ui.graph;

import cuspid.api.GatherNode;
import cuspid.api.SourceNode;
import cuspid.engine.catalogue.ExtensionCatalogue;
import cuspid.engine.catalogue.NodeType;
import cuspid.engine.edit.ExperimentGraph;
import cuspid.ui.CoalescingExecutor;
import cuspid.ui.Session;
import cuspid.ui.WidgetFactory;
import jakarta.inject.Inject;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.swt.SWT;
import org.eclipse.swt.dnd.DND;
import org.eclipse.swt.dnd.DragSource;
import org.eclipse.swt.dnd.TextTransfer;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Listener;
import org.eclipse.swt.widgets.Text;
import org.eclipse.swt.widgets.Tree;
import org.eclipse.swt.widgets.TreeItem;

/** A searchable palette of the installed nodes, which can be dragged into the graph. */
public final class PalettePart {
  private final Text searchField;
  private final Tree tree;
  private List<NodeType> types = List.of();

  @Inject
  public PalettePart(Composite parent, Session session) {
    searchField =
        WidgetFactory.fillHorizontally(
            new Text(
                WidgetFactory.createGrid(WidgetFactory.applyVerticalLayout(parent), 1, 4),
                SWT.SEARCH | SWT.ICON_SEARCH | SWT.ICON_CANCEL));
    searchField.setMessage("Search nodes");
    tree = WidgetFactory.fillBothAxes(new Tree(parent, SWT.SINGLE | SWT.FULL_SELECTION));
    Label summary =
        WidgetFactory.createParagraph(
            WidgetFactory.createGrid(parent, 1, 6),
            "Drag a node into the graph.",
            WidgetFactory.MUTED);
    searchField.addListener(SWT.Modify, _ -> populateTree());
    tree.addListener(
        SWT.Selection,
        _ ->
            getSelectedType()
                .ifPresent(type -> WidgetFactory.setText(summary, type.spec().summary())));
    Listener addNodeListener =
        _ ->
            getSelectedType()
                .ifPresent(type ->
                    new NodeActions(session)
                        .addNode(type, session.node().map(ExperimentGraph.GraphNode::name)));
    tree.addListener(SWT.DefaultSelection, addNodeListener);
    searchField.addListener(
        SWT.DefaultSelection,
        event -> {
          if (event.detail != SWT.ICON_CANCEL) {
            addNodeListener.handleEvent(event);
          }
        });
    var dragSource = new DragSource(tree, DND.DROP_COPY);
    dragSource.setTransfer(TextTransfer.getInstance());
    dragSource.addListener(DND.DragStart, event -> event.doit = getSelectedType().isPresent());
    dragSource.addListener(
        DND.DragSetData, event -> event.data = getSelectedType().map(NodeType::getId).orElse(" "));
    var typeLoader = new CoalescingExecutor(parent);
    session.watch(
        parent,
        () -> {
          ExtensionCatalogue catalogue = session.catalogue();
          Path directory = session.document().getDirectory();
          if (typeLoader.updateKey(catalogue, directory)) {
            typeLoader.submitTask(
                () -> ExperimentGraph.listAvailableTypes(catalogue, directory),
                loadedTypes -> {
                  types = loadedTypes;
                  populateTree();
                },
                session::say);
          }
        });
    tree.addListener(
        SWT.MouseMove,
        event -> {
          TreeItem item = tree.getItem(new Point(event.x, event.y));
          tree.setToolTipText(
              item != null && item.getData() instanceof NodeType type
                  ? WidgetFactory.escapeMnemonics(type.spec().summary())
                  : null);
        });
  }

  private Optional<NodeType> getSelectedType() {
    return Stream.of(tree.getSelection())
        .map(TreeItem::getData)
        .filter(NodeType.class::isInstance)
        .map(NodeType.class::cast)
        .findFirst();
  }

  private void populateTree() {
    tree.removeAll();
    List<String> searchTerms = List.of(searchField.getText().toLowerCase(Locale.ROOT).split(" "));
    Map<String, List<NodeType>> groups =
        types.stream()
            .filter(type ->
                searchTerms.stream()
                    .allMatch(
                        (type.getId() + " " + getGroupName(type) + " " + type.spec().summary())
                                .toLowerCase(Locale.ROOT)
                            ::contains))
            .sorted(
                Comparator.comparing((NodeType type) -> !(type.node() instanceof SourceNode))
                    .thenComparing(type -> type.node() instanceof GatherNode)
                    .thenComparing(type -> type.spec().outputs().isEmpty()))
            .collect(
                Collectors.groupingBy(
                    PalettePart::getGroupName, LinkedHashMap::new, Collectors.toList()));
    groups.forEach((name, members) -> {
      var group = new TreeItem(tree, SWT.NONE);
      group.setText(name);
      for (NodeType type : members) {
        var item = new TreeItem(group, SWT.NONE);
        item.setText(type.getId());
        item.setData(type);
      }
      group.setExpanded(true);
    });
    if (!searchField.getText().isEmpty() && tree.getItemCount() > 0) {
      tree.setSelection(tree.getItem(0).getItem(0));
    }
  }

  /** Groups nodes by output type, so that interchangeable nodes are listed together. */
  private static String getGroupName(NodeType type) {
    if (type.node() instanceof SourceNode) {
      return "Sources";
    }
    return type.spec().outputs().stream()
        .findFirst()
        .map(output -> WidgetFactory.toCaption(output.type().getSimpleName()))
        .orElse("Files");
  }
}
