<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="swinunetr.segment" class="cuspid.swinunetr.VolumeSegmentationNode"/>
    <node id="swinunetr.train" class="cuspid.swinunetr.VolumeTrainingNode"/>
    <node id="swinunetr.saliency" class="cuspid.swinunetr.VolumeSaliencyNode"/>
  </extension>
  <extension point="cuspid.api.models">
    <retired name="incisors-simulated"
        upgrade="Leave out --model. In an experiment, replace swinunetr.segment by cbct.segment and delete model; to fine-tune, use the template train-cbct."/>
  </extension>
  <extension point="cuspid.inference.segmenters">
    <segmenter task="volume-segmenter" class="cuspid.swinunetr.IncisorSegmenterLoader"/>
  </extension>
</plugin>
