<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<!-- docs/architecture.md describes the element that the point takes. -->
<plugin>
  <extension-point id="segmenters" name="Volume segmenters" schema="schema/segmenters.exsd"/>
</plugin>
