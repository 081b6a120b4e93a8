<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="teeth.number" class="cuspid.numbering.ToothNumberingNode"/>
    <node id="teeth.train_shapes" class="cuspid.numbering.ToothShapeTrainingNode"/>
  </extension>
  <extension point="cuspid.api.models">
    <model name="tooth-shape" folder="models/tooth-shape"/>
  </extension>
</plugin>
