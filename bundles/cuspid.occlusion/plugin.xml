<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="occlusion.measure" class="cuspid.occlusion.BiteMeasurementNode"/>
    <node id="occlusion.landmarks" class="cuspid.occlusion.LandmarkDetectionNode"/>
    <node id="occlusion.contacts" class="cuspid.occlusion.OcclusalContactNode"/>
    <node id="occlusion.report" class="cuspid.occlusion.report.OcclusionReportNode"/>
  </extension>
</plugin>
