<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="multihead.examples" class="cuspid.multihead.BiteRenderingNode"/>
    <node id="multihead.train" class="cuspid.multihead.MultiheadTrainingNode"/>
    <node id="multihead.classify" class="cuspid.multihead.BiteClassificationNode"/>
    <node id="multihead.explain" class="cuspid.multihead.BiteGradCamNode"/>
  </extension>
  <extension point="cuspid.api.models">
    <model name="bite-simulated" folder="models/bite-simulated"/>
  </extension>
</plugin>
