<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <!-- <mesh extension="off" class="..."/> names a cuspid.io.mesh.MeshReader. -->
  <extension-point id="readers" name="Readers of further file formats" schema="schema/readers.exsd"/>
</plugin>
