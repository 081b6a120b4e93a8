<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="read.scans" class="cuspid.prepare.ReadScansNode"/>
    <node id="read.bites" class="cuspid.prepare.ReadBitesNode"/>
    <node id="labels.corrected" class="cuspid.prepare.CorrectedLabelsNode"/>
    <node id="bite.align" class="cuspid.prepare.AlignBiteNode"/>
    <node id="read.teeth" class="cuspid.prepare.ReadTeethNode"/>
    <node id="read.label_maps" class="cuspid.prepare.ReadLabelMapsNode"/>
    <node id="read.volumes" class="cuspid.prepare.ReadVolumesNode"/>
    <node id="read.pairs" class="cuspid.prepare.ReadPairsNode"/>
    <node id="write.pairs" class="cuspid.prepare.WritePairsNode"/>
    <node id="write.labels" class="cuspid.prepare.WriteLabelsNode"/>
    <node id="write.mesh" class="cuspid.prepare.WriteMeshNode"/>
    <node id="read.diagnoses" class="cuspid.prepare.ReadDiagnosesNode"/>
    <node id="write.diagnoses" class="cuspid.prepare.WriteDiagnosesNode"/>
    <node id="read.photos" class="cuspid.prepare.ReadPhotosNode"/>
  </extension>
</plugin>
