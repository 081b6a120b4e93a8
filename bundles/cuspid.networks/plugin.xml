<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<!-- docs/backbones.md describes the element that the point takes. -->
<plugin>
  <extension-point id="backbones" name="Image backbones" schema="schema/backbones.exsd"/>
</plugin>
