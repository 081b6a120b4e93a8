<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="nnunet.segment" class="cuspid.nnunet.NnUnetSegmentationNode"/>
  </extension>
  <extension point="cuspid.api.importers">
    <importer format="a trained nnU-Net v2 directory or zip with plans.json" class="cuspid.nnunet.importer.NnUnetImporter"/>
  </extension>
  <extension point="cuspid.inference.segmenters">
    <segmenter architecture="nnunet" class="cuspid.nnunet.NnUnetLoader"/>
  </extension>
</plugin>
