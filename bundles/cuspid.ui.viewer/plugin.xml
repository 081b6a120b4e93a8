<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.ui.viewers">
    <viewer name="3D" class="cuspid.ui.viewer.mesh.MeshViewer"
        types="cuspid.data.Mesh cuspid.data.Scan cuspid.data.ToothBoxes cuspid.data.ToothLabels
            cuspid.data.Bite cuspid.data.ContactMap cuspid.data.Landmarks cuspid.data.WholeTeeth
            cuspid.data.ToothLengths cuspid.data.Resorption"/>
    <viewer name="Side by side" class="cuspid.ui.viewer.mesh.SideBySideViewer"
        types="cuspid.data.ToothLabels"/>
    <viewer name="Slices" class="cuspid.ui.viewer.VolumeViewer"
        types="cuspid.data.Volume cuspid.data.LabelMap"/>
    <viewer name="Photograph" class="cuspid.ui.viewer.PhotoViewer"
        types="cuspid.data.Photo"/>
    <viewer name="Table" class="cuspid.ui.viewer.TableViewer"
        types="cuspid.data.Table"/>
    <viewer name="Chart" class="cuspid.ui.viewer.ChartViewer"
        types="cuspid.data.Chart"/>
    <viewer name="Findings" class="cuspid.ui.viewer.FindingsViewer"
        types="cuspid.data.Findings"/>
    <viewer name="Files" class="cuspid.ui.viewer.FilesViewer"
        types="cuspid.ui.Viewer$Written"/>
    <viewer name="Details" class="cuspid.ui.viewer.DetailsViewer"
        types="java.lang.Object cuspid.data.ToothBoxes cuspid.data.ContactMap cuspid.data.Landmarks
            cuspid.data.ToothLengths cuspid.data.Resorption"/>
  </extension>

  <extension point="cuspid.api.checks">
    <check name="OpenGL" class="cuspid.ui.viewer.mesh.OpenGlCheck"/>
  </extension>
</plugin>
