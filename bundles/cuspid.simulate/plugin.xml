<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="simulate.patients" class="cuspid.simulate.VirtualPatientSourceNode"/>
    <node id="simulate.scans" class="cuspid.simulate.SimulatedScanSourceNode"/>
    <node id="simulate.volumes" class="cuspid.simulate.SimulatedVolumeSourceNode"/>
    <node id="simulate.pairs" class="cuspid.simulate.SimulatedPairSourceNode"/>
    <node id="simulate.photos" class="cuspid.simulate.SimulatedPhotoSourceNode"/>
    <node id="simulate.write" class="cuspid.simulate.PatientExportNode"/>
    <node id="simulate.truth" class="cuspid.simulate.GroundTruthExportNode"/>
    <node id="simulate.learn" class="cuspid.simulate.CrownModelTrainingNode"/>
    <node id="simulate.articulate" class="cuspid.simulate.ArticulationNode"/>
  </extension>
</plugin>
