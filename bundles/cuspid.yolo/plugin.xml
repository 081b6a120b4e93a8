<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="yolo.locate" class="cuspid.yolo.YoloDetectionNode"/>
    <node id="yolo.train" class="cuspid.yolo.YoloTrainingNode"/>
    <node id="yolo.boxes" class="cuspid.yolo.BoxExportNode"/>
    <node id="yolo.reference_boxes" class="cuspid.yolo.ReferenceBoxNode"/>
  </extension>
  <extension point="cuspid.api.models">
    <model name="tooth-locator" folder="models/tooth-locator"/>
  </extension>
</plugin>
