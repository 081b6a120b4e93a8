<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="evaluate.measures" class="cuspid.evaluate.MeasurementEvaluationNode"/>
    <node id="evaluate.teeth" class="cuspid.evaluate.ToothSegmentationEvaluationNode"/>
    <node id="evaluate.volumes" class="cuspid.evaluate.VolumeEvaluationNode"/>
    <node id="evaluate.bites" class="cuspid.evaluate.BiteEvaluationNode"/>
  </extension>
</plugin>
