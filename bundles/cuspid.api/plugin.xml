<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<!-- docs/architecture.md describes the elements that each point takes. -->
<plugin>
  <extension-point id="nodes" name="Nodes" schema="schema/nodes.exsd"/>
  <extension-point id="types" name="Codecs for values that are not records" schema="schema/types.exsd"/>
  <extension-point id="templates" name="Experiment templates" schema="schema/templates.exsd"/>
  <extension-point id="models" name="Trained models" schema="schema/models.exsd"/>
  <extension-point id="importers" name="Model importers" schema="schema/importers.exsd"/>
  <extension-point id="commands" name="Commands and shortcuts" schema="schema/commands.exsd"/>
  <extension-point id="checks" name="Checks for cuspid doctor" schema="schema/checks.exsd"/>
</plugin>
