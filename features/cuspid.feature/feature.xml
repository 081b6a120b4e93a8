<?xml version="1.0" encoding="UTF-8"?>
<!-- The libraries that these bundles import are added to the product by themselves. -->
<feature id="cuspid.feature" label="Cuspid" version="0.1.0.qualifier">
  <plugin id="org.eclipse.core.runtime" version="0.0.0"/>
  <plugin id="org.eclipse.equinox.launcher" version="0.0.0"/>
  <plugin id="org.eclipse.equinox.simpleconfigurator" version="0.0.0"/>

  <!-- Values and contract -->
  <plugin id="cuspid.data" version="0.0.0"/>
  <plugin id="cuspid.api" version="0.0.0"/>
  <plugin id="cuspid.testkit" version="0.0.0"/>

  <!-- Libraries -->
  <plugin id="cuspid.geometry" version="0.0.0"/>
  <plugin id="cuspid.dental" version="0.0.0"/>
  <plugin id="cuspid.codecs" version="0.0.0"/>
  <plugin id="cuspid.io" version="0.0.0"/>
  <plugin id="cuspid.render" version="0.0.0"/>
  <plugin id="cuspid.stats" version="0.0.0"/>
  <plugin id="cuspid.findings" version="0.0.0"/>
  <plugin id="cuspid.dataset" version="0.0.0"/>
  <plugin id="cuspid.jhdf" version="0.0.0"/>
  <plugin id="cuspid.djl" version="0.0.0"/>
  <plugin id="cuspid.nn" version="0.0.0"/>
  <plugin id="cuspid.inference" version="0.0.0"/>
  <plugin id="cuspid.synthesis" version="0.0.0"/>
  <plugin id="cuspid.networks" version="0.0.0"/>

  <!-- Methods -->
  <plugin id="cuspid.prepare" version="0.0.0"/>
  <plugin id="cuspid.orient" version="0.0.0"/>
  <plugin id="cuspid.yolo" version="0.0.0"/>
  <plugin id="cuspid.unet" version="0.0.0"/>
  <plugin id="cuspid.multihead" version="0.0.0"/>
  <plugin id="cuspid.numbering" version="0.0.0"/>
  <plugin id="cuspid.cbct" version="0.0.0"/>
  <plugin id="cuspid.swinunetr" version="0.0.0"/>
  <plugin id="cuspid.toothlm" version="0.0.0"/>
  <plugin id="cuspid.iotn" version="0.0.0"/>
  <plugin id="cuspid.classical" version="0.0.0"/>
  <plugin id="cuspid.nnunet" version="0.0.0"/>
  <plugin id="cuspid.occlusion" version="0.0.0"/>
  <plugin id="cuspid.external" version="0.0.0"/>
  <plugin id="cuspid.evaluate" version="0.0.0"/>
  <plugin id="cuspid.report" version="0.0.0"/>
  <plugin id="cuspid.simulate" version="0.0.0"/>

  <!-- Experiments and faces -->
  <plugin id="cuspid.model" version="0.0.0"/>
  <plugin id="cuspid.engine" version="0.0.0"/>
  <plugin id="cuspid.studies" version="0.0.0"/>
  <plugin id="cuspid.cli" version="0.0.0"/>
  <plugin id="cuspid.launcher" version="0.0.0"/>
</feature>
