<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <subgraph id="teeth.segment" file="subgraphs/teeth.segment.yaml"/>
    <subgraph id="cbct.segment" file="subgraphs/cbct.segment.yaml"/>
  </extension>

  <extension point="cuspid.api.templates">
    <template name="segment" file="templates/segment.yaml"
        summary="Segments and numbers the teeth of intraoral scans"/>
    <template name="segment-cbct" file="templates/segment-cbct.yaml"
        summary="Segments and numbers the teeth of CBCT volumes"/>
    <template name="synthesize-cbct" file="templates/synthesize-cbct.yaml"
        summary="Writes a random CBCT volume for each label map"/>
    <template name="train-cbct-maps" file="templates/train-cbct-maps.yaml"
        summary="Trains the CBCT detector and fine segmenter on label maps without grey values"/>
    <template name="train-cbct" file="templates/train-cbct.yaml"
        summary="Fine-tunes the CBCT models on labelled volumes, mixed with synthetic ones"/>
    <template name="self-train-cbct" file="templates/self-train-cbct.yaml"
        summary="Fine-tunes the CBCT models on their own predictions for unlabelled volumes"/>
    <template name="fine-segmenters" file="templates/fine-segmenters.yaml"
        summary="Trains three fine segmenters alike, and compares them on labelled CBCT"/>
    <template name="validation-study" file="templates/validation-study.yaml"
        summary="Runs segmenters on labelled scans, compares them and writes a report"/>
    <template name="length" file="templates/length.yaml"
        summary="Measures whole teeth, from meshes or label maps"/>
    <template name="resorption" file="templates/resorption.yaml"
        summary="Measures and grades root resorption from label maps at T0 and T1"/>
    <template name="resorption-volumes" file="templates/resorption-volumes.yaml"
        summary="Measures and grades root resorption from the grey values of CBCT pairs"/>
    <template name="resorption-cbct" file="templates/resorption-cbct.yaml"
        summary="Segments the incisors of CBCT pairs with a model, and grades their resorption"/>
    <template name="resorption-drafts" file="templates/resorption-drafts.yaml"
        summary="Converts a cohort's CBCT pairs, and writes draft segmentations for correction"/>
    <template name="resorption-cohort" file="templates/resorption-cohort.yaml"
        summary="Fine-tunes a model on corrected segmentations, and grades the whole cohort"/>
    <template name="train-incisors" file="templates/train-incisors.yaml"
        summary="Trains a compact Swin-UNETR on simulated CBCT"/>
    <template name="score-incisors" file="templates/score-incisors.yaml"
        summary="Scores a CBCT model's segmentations, tooth lengths and root losses on virtual patients"/>
    <template name="resorption-tool" file="templates/resorption-tool.yaml"
        summary="Segments CBCT pairs with an external program, and grades their resorption"/>
    <template name="volume-segmenters" file="templates/volume-segmenters.yaml"
        summary="Trains Swin-UNETR, UNETR and a 3D U-Net, and compares them"/>
    <template name="resorption-agreement" file="templates/resorption-agreement.yaml"
        summary="Compares root resorption with manual measurements and clinicians' grades"/>
    <template name="compare" file="templates/compare.yaml"
        summary="Scores and compares existing segmentations"/>
    <template name="paper-malocclusion" file="templates/paper-malocclusion.yaml"
        summary="Trains the multi-head CNN with six backbones on graded bites, and compares them"/>
    <template name="classify-bites" file="templates/classify-bites.yaml"
        summary="Classifies pairs of scans with a multi-head CNN that you trained"/>
    <template name="train-bite-cnn" file="templates/train-bite-cnn.yaml"
        summary="Trains the compact multi-head CNN on simulated bites"/>
    <template name="compare-bite" file="templates/compare-bite.yaml"
        summary="Compares the shipped CNN with the measured diagnosis on virtual patients"/>
    <template name="bite" file="templates/bite.yaml"
        summary="Measures and classifies an occlusion, and draws each measure on the teeth"/>
    <template name="bite-accuracy" file="templates/bite-accuracy.yaml"
        summary="Validates occlusal measurements against the ground truth of virtual patients"/>
    <template name="iotn" file="templates/iotn.yaml"
        summary="Grades treatment need from manual measurements, a bite or a photograph"/>
    <template name="iotn-paper" file="templates/iotn-paper.yaml"
        summary="Trains and scores the aesthetic network in each of the paper's schemes"/>
    <template name="iotn-curves" file="templates/iotn-curves.yaml"
        summary="Plots the aesthetic network's accuracy by sample size and augmentation"/>
    <template name="iotn-teaching" file="templates/iotn-teaching.yaml"
        summary="Trains a compact aesthetic network on virtual patients, graded by a synthetic rule"/>
    <template name="train-segmenter" file="templates/train-segmenter.yaml"
        summary="Trains the compact networks of the segment command on labelled scans"/>
    <template name="paper-segmenter" file="templates/paper-segmenter.yaml"
        summary="Trains and runs YOLOv8s and the ResNet-34 3D U-Net at the paper's sizes"/>
    <template name="demo" file="templates/demo.yaml"
        summary="Runs the validation study on six virtual patients"/>
    <template name="simulate" file="templates/simulate.yaml"
        summary="Writes virtual patients, with their ground truth"/>
    <template name="lab-segmentation" file="templates/lab-segmentation.yaml"
        summary="Lab 1: how a scan is segmented"/>
    <template name="lab-black-box" file="templates/lab-black-box.yaml"
        summary="Lab 2: validating a black box"/>
    <template name="lab-bite" file="templates/lab-bite.yaml"
        summary="Lab 3: reading a bite"/>
    <template name="lab-resorption" file="templates/lab-resorption.yaml"
        summary="Lab 4: measuring resorption"/>
    <template name="lab-leakage" file="templates/lab-leakage.yaml"
        summary="Lab 5: training a grader and finding its leakage"/>
    <template name="learn-crowns" file="templates/learn-crowns.yaml"
        summary="Learns the crown shapes of virtual patients from labelled scans"/>
  </extension>

  <extension point="cuspid.api.commands">
    <shortcut name="demo" template="demo" out="demo-results"
        summary="Runs the validation study on virtual patients"/>
    <shortcut name="simulate" template="simulate" summary="Writes virtual patients">
      <option name="--patients" label="N" sets="patients.patients"/>
      <option name="--seed" label="S" sets="patients.seed"/>
      <option name="--resolution" label="MM" sets="records.resolution"/>
      <option name="--base" sets="records.base"/>
      <option name="--make" label="RECORD" many="true" sets="records.make"/>
      <option name="--photo-width" label="PIXELS" sets="records.photo_width"/>
      <option name="--voxel" label="MM" sets="records.voxel"/>
      <option name="--root-loss" label="MM" sets="records.root_loss"/>
      <option name="--arch-form" label="FORM" sets="patients.arch_form"/>
      <option name="--crowding" label="MM" sets="patients.crowding"/>
      <option name="--spacing" label="MM" sets="patients.spacing"/>
      <option name="--rotations" label="DEGREES" sets="patients.rotations"/>
      <option name="--missing" label="FDI" many="true" sets="patients.missing"/>
      <option name="--closed" label="FDI" many="true" sets="patients.closed"/>
      <option name="--tooth-loss" label="SHARE" sets="patients.tooth_loss"/>
      <option name="--molar-right" label="MM" sets="patients.molar_right"/>
      <option name="--molar-left" label="MM" sets="patients.molar_left"/>
      <option name="--overjet" label="MM" sets="patients.overjet"/>
      <option name="--overbite" label="MM" sets="patients.overbite"/>
      <option name="--crossbite" label="SIDE" sets="patients.crossbite"/>
      <option name="--midline" label="MM" sets="patients.midline"/>
    </shortcut>
    <shortcut name="segment" template="segment" summary="Segments and numbers the teeth of scans">
      <argument label="SCAN_OR_FOLDER" many="true" sets="scans.files"
          help="Scans of one jaw each, or directories of them"/>
      <option name="--jaw" label="JAW" sets="upright.jaw"/>
      <option name="--units" label="UNITS" sets="upright.units"/>
    </shortcut>
    <shortcut name="segment-cbct" template="segment-cbct"
        summary="Segments and numbers the teeth of CBCT volumes">
      <argument label="VOLUME_OR_FOLDER" many="true" sets="volumes.files"
          help="Volumes, DICOM series, or directories of them"/>
      <option name="--model" label="MODEL" sets="teeth.model"/>
    </shortcut>
    <shortcut name="bite" template="bite" summary="Measures and classifies an occlusion">
      <argument label="UPPER" sets="scans.upper" help="The upper jaw's scan"/>
      <argument label="LOWER" sets="scans.lower" help="The lower jaw's scan, in occlusion with it"/>
      <option name="--units" label="UNITS" sets="upper.units lower.units"/>
      <option name="--molar-cut-off" label="MM" sets="measures.molar_cut_off"/>
      <option name="--midline-cut-off" label="MM" sets="measures.midline_cut_off"/>
      <option name="--borderline" label="MM" sets="measures.borderline"/>
      <option name="--trust-molars" sets="measures.trust_molars"/>
    </shortcut>
    <shortcut name="length" template="length" prints="lengths.json"
        summary="Measures whole teeth with ToothLM">
      <argument label="TOOTH" many="true" sets="teeth.files"/>
      <option name="--json" help="Print JSON (the default)"/>
      <option name="--search" label="HOW" sets="lengths.search"/>
      <option name="--units" label="UNITS" sets="teeth.units"/>
      <option name="--scheme" label="SCHEME" sets="teeth.scheme"/>
      <option name="--mapping" label="TABLE" sets="teeth.mapping"/>
    </shortcut>
    <shortcut name="resorption" template="resorption-volumes"
        summary="Measures and grades root resorption between two CBCTs">
      <argument label="T0" sets="pairs.t0"/>
      <argument label="T1" sets="pairs.t1"/>
      <option name="--labels" template="resorption" help="T0 and T1 are label maps"/>
      <option name="--model" label="MODEL" sets="roots.model" excludes="--labels"/>
      <option name="--scheme" label="SCHEME" sets="pairs.scheme"/>
      <option name="--mapping" label="TABLE" sets="pairs.mapping"/>
      <option name="--teeth" label="FDI" many="true" sets="roots.teeth"/>
    </shortcut>
    <shortcut name="iotn" template="iotn" summary="Grades orthodontic treatment need">
      <option name="--measurements" label="TABLE" sets="typed.table photos.table" brings="typed"
          excludes="--bite"/>
      <option name="--sheet" label="SHEET" sets="typed.sheet photos.sheet" needs="--measurements"/>
      <option name="--bite" label="UPPER LOWER"
          sets="scans.upper scans.lower photos.upper photos.lower"
          brings="scans upper lower bite measures traits"
          help="Scans of both jaws in occlusion"/>
      <option name="--known" label="NAME=VALUE" many="true" sets="traits.known" needs="--bite"/>
      <option name="--units" label="UNITS" sets="upper.units lower.units" needs="--bite"/>
      <option name="--photo" label="FILE" many="true" sets="photos.files" brings="photos aesthetic"
          needs="--model" help="A frontal intraoral photograph, or a directory of them"/>
      <option name="--model" label="MODEL" sets="aesthetic.model" needs="--photo"/>
      <option name="--overjet" label="MM" sets="aesthetic.overjet_mm" needs="--photo"/>
    </shortcut>
    <shortcut name="compare" template="compare" summary="Scores and compares segmentations">
      <option name="--reference" label="DIR" many="true" required="true"
          sets="annotator-1.folder" copies="annotator.folder"
          help="A directory of labelled scans; repeat it for each annotator"/>
      <option name="--candidate" label="NAME=DIR" many="true" required="true"
          copies="candidate.folder" named="true"
          help="An algorithm's results, named like the scans; repeat it for each algorithm"/>
      <option name="--cases" label="TABLE" sets="annotator-1.cases"/>
      <option name="--exclude" label="CASE" many="true" sets="annotator-1.exclude"/>
      <option name="--scheme" label="SCHEME" sets="annotator-1.scheme annotator.scheme"/>
      <option name="--candidate-scheme" label="SCHEME" sets="candidate.scheme"/>
      <option name="--seed" label="N" sets="scores.seed"/>
      <option name="--worst" label="N" sets="scores.worst"/>
      <option name="--show" label="CASE" many="true" sets="scores.show"/>
      <option name="--unpaired-regions" sets="scores.unpaired_regions"/>
      <option name="--unit" label="UNIT" sets="scores.unit"/>
      <option name="--allow-predicted-labels" sets="scores.allow_predicted_labels"/>
    </shortcut>
  </extension>
</plugin>
