package cuspid.ui.app;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.e4.core.di.annotations.CanExecute;
import org.eclipse.e4.core.di.annotations.Execute;
import org.eclipse.e4.ui.model.application.MApplication;
import org.eclipse.e4.ui.model.application.commands.MCommand;
import org.eclipse.e4.ui.model.application.commands.MCommandsFactory;
import org.eclipse.e4.ui.model.application.commands.MHandler;
import org.eclipse.e4.ui.model.application.commands.MKeyBinding;
import org.eclipse.e4.ui.model.application.ui.basic.MWindow;
import org.eclipse.e4.ui.model.application.ui.menu.MHandledMenuItem;
import org.eclipse.e4.ui.model.application.ui.menu.MHandledToolItem;
import org.eclipse.e4.ui.model.application.ui.menu.MMenu;
import org.eclipse.e4.ui.model.application.ui.menu.MMenuFactory;
import org.eclipse.e4.ui.model.application.ui.menu.MToolBar;

/**
 * Creates the application model's commands, handlers, key bindings, menus and toolbar from command
 * definitions.
 */
final class MenuBuilder {
  private static final MCommandsFactory COMMAND_FACTORY = MCommandsFactory.INSTANCE;
  private static final MMenuFactory MENU_FACTORY = MMenuFactory.INSTANCE;

  private MenuBuilder() {}

  /** Replaces the elements persisted with the layout, which may come from another version. */
  static void buildMenus(
      MApplication application,
      MWindow window,
      MToolBar toolBar,
      List<WorkbenchCommand> definitions) {
    List<MKeyBinding> keyBindings = application.getBindingTables().getFirst().getBindings();
    Stream.of(
            application.getCommands(),
            application.getHandlers(),
            keyBindings,
            toolBar.getChildren())
        .forEach(List::clear);
    window.setMainMenu(MENU_FACTORY.createMenu());
    Map<String, MMenu> menus = new HashMap<>();
    for (WorkbenchCommand definition : definitions) {
      MMenu menu =
          menus.computeIfAbsent(definition.menu(), label -> createMenu(window, toolBar, label));
      if (definition.label().equals(WorkbenchCommand.SEPARATOR_LABEL)) {
        menu.getChildren().add(MENU_FACTORY.createMenuSeparator());
        continue;
      }
      MCommand command = registerCommand(application, definition);
      MHandledMenuItem item = MENU_FACTORY.createHandledMenuItem();
      item.setLabel(definition.label());
      item.setCommand(command);
      menu.getChildren().add(item);
      if (!definition.icon().isEmpty()) {
        toolBar.getChildren().add(createToolItem(definition, command));
      }
      if (!definition.keySequence().isEmpty()) {
        MKeyBinding binding = COMMAND_FACTORY.createKeyBinding();
        binding.setKeySequence(definition.keySequence());
        binding.setCommand(command);
        keyBindings.add(binding);
      }
    }
  }

  private static MMenu createMenu(MWindow window, MToolBar toolBar, String label) {
    MMenu menu = MENU_FACTORY.createMenu();
    menu.setLabel(label);
    window.getMainMenu().getChildren().add(menu);
    if (!toolBar.getChildren().isEmpty()) {
      toolBar.getChildren().add(MENU_FACTORY.createToolBarSeparator());
    }
    return menu;
  }

  private static MCommand registerCommand(MApplication application, WorkbenchCommand definition) {
    MCommand command = COMMAND_FACTORY.createCommand();
    command.setElementId("cuspid." + definition.getPlainLabel().replaceAll("\\W", ""));
    command.setCommandName(definition.getPlainLabel());
    application.getCommands().add(command);
    MHandler handler = COMMAND_FACTORY.createHandler();
    handler.setCommand(command);
    handler.setObject(new CommandHandler(definition));
    application.getHandlers().add(handler);
    return command;
  }

  private static MHandledToolItem createToolItem(WorkbenchCommand definition, MCommand command) {
    MHandledToolItem toolItem = MENU_FACTORY.createHandledToolItem();
    toolItem.setIconURI("platform:/plugin/cuspid.ui/icons/" + definition.icon() + ".svg");
    toolItem.setTooltip(definition.getPlainLabel());
    toolItem.setCommand(command);
    if (definition.menu().equals("&Run")) {
      toolItem.setLabel(definition.getPlainLabel());
      toolItem.getTags().add("FORCE_TEXT");
    }
    return toolItem;
  }

  /** Eclipse finds the handler's methods by their annotations. */
  public static final class CommandHandler {
    private final WorkbenchCommand command;

    CommandHandler(WorkbenchCommand command) {
      this.command = command;
    }

    @CanExecute
    public boolean canExecute(DocumentManager documentManager) {
      return command.enablement().test(documentManager);
    }

    @Execute
    public void execute(DocumentManager documentManager) {
      command.action().accept(documentManager);
    }
  }
}
