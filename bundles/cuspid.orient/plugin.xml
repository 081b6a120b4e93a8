<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="scan.orient" class="cuspid.orient.ScanOrientationNode"/>
    <node id="orient.train_pose" class="cuspid.orient.PoseTrainingNode"/>
    <node id="orient.train_crowns" class="cuspid.orient.CrownPatchTrainingNode"/>
  </extension>
  <extension point="cuspid.api.models">
    <model name="scan-pose" folder="models/scan-pose"/>
    <model name="crown-finder" folder="models/crown-finder"/>
  </extension>
</plugin>
