<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <!-- docs/workbench.md describes its elements. -->
  <extension-point id="viewers" name="Viewers" schema="schema/viewers.exsd"/>

  <extension id="product" point="org.eclipse.core.runtime.products">
    <product name="Cuspid" application="org.eclipse.e4.ui.workbench.swt.E4Application">
      <property name="appName" value="Cuspid"/>
      <property name="applicationXMI" value="cuspid.ui/Application.e4xmi"/>
      <property name="lifeCycleURI" value="bundleclass://cuspid.ui/cuspid.ui.app.WorkbenchLifecycle"/>
      <property name="cssTheme" value="cuspid.light"/>
    </product>
  </extension>

  <extension point="org.eclipse.e4.ui.css.swt.theme">
    <theme id="cuspid.light" label="Light" basestylesheeturi="css/light.css"/>
    <theme id="cuspid.dark" label="Dark" basestylesheeturi="css/dark.css"/>
  </extension>
</plugin>
