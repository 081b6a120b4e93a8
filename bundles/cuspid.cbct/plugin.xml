<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="cbct.detect" class="cuspid.cbct.ToothDetectionNode"/>
    <node id="cbct.refine" class="cuspid.cbct.FineSegmentationNode"/>
    <node id="cbct.register" class="cuspid.cbct.followup.ToothRegistrationNode"/>
    <node id="cbct.saliency" class="cuspid.cbct.export.RefinerSaliencyNode"/>
    <node id="cbct.synthesize" class="cuspid.cbct.training.VolumeSynthesisNode"/>
    <node id="cbct.train_detector" class="cuspid.cbct.training.DetectorTrainingNode"/>
    <node id="cbct.train_refiner" class="cuspid.cbct.training.RefinerTrainingNode"/>
    <node id="cbct.write" class="cuspid.cbct.export.SegmentationExportNode"/>
  </extension>
  <extension point="cuspid.api.models">
    <model name="cbct-detector" folder="models/cbct-detector"/>
    <model name="cbct-unet" folder="models/cbct-unet"/>
  </extension>
</plugin>
