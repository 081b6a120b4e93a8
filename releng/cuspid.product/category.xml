<?xml version="1.0" encoding="UTF-8"?>
<site>
  <feature id="cuspid.feature"><category name="cuspid"/></feature>
  <feature id="cuspid.ui.feature"><category name="cuspid"/></feature>
  <category-def name="cuspid" label="Cuspid"/>
</site>
