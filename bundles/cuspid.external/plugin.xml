<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="external.results" class="cuspid.external.ResultImportNode"/>
    <node id="external.segment" class="cuspid.external.ToolScanSegmentationNode"/>
    <node id="external.outline" class="cuspid.external.ToolVolumeSegmentationNode"/>
    <node id="onnx.locate" class="cuspid.external.OnnxDetectionNode"/>
    <node id="onnx.segment" class="cuspid.external.OnnxSegmentationNode"/>
  </extension>
  <extension point="cuspid.api.commands">
    <command name="tools" summary="Lists, adds and removes outside programs"
        class="cuspid.external.ToolsCommand"/>
  </extension>
</plugin>
