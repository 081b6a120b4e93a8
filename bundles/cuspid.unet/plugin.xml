<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="unet.segment" class="cuspid.unet.UnetSegmentationNode"/>
    <node id="unet.train" class="cuspid.unet.UnetTrainingNode"/>
    <node id="unet.export_crops" class="cuspid.unet.CropExportNode"/>
  </extension>
  <extension point="cuspid.api.models">
    <model name="tooth-segmenter" folder="models/tooth-segmenter"/>
  </extension>
</plugin>
