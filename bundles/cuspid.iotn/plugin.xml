<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="iotn.measurements" class="cuspid.iotn.health.IotnMeasurementSourceNode"/>
    <node id="iotn.bite" class="cuspid.iotn.health.BiteExaminationNode"/>
    <node id="iotn.need" class="cuspid.iotn.TreatmentNeedNode"/>
    <node id="iotn.examples" class="cuspid.iotn.aesthetic.GradedPhotoNode"/>
    <node id="iotn.train" class="cuspid.iotn.aesthetic.IotnTrainingNode"/>
    <node id="iotn.grade" class="cuspid.iotn.aesthetic.AestheticGradingNode"/>
    <node id="iotn.teaching_rule" class="cuspid.iotn.aesthetic.SyntheticGradeNode"/>
    <node id="iotn.evaluate" class="cuspid.iotn.scores.GradeEvaluationNode"/>
  </extension>
</plugin>
