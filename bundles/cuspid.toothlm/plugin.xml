<?xml version="1.0" encoding="UTF-8"?>
<?eclipse version="3.4"?>
<plugin>
  <extension point="cuspid.api.nodes">
    <node id="toothlm.length" class="cuspid.toothlm.ToothLengthNode"/>
    <node id="toothlm.list" class="cuspid.toothlm.ToothLengthExportNode"/>
    <node id="toothlm.resorption" class="cuspid.toothlm.RootResorptionNode"/>
    <node id="toothlm.grade" class="cuspid.toothlm.RegisteredResorptionNode"/>
    <node id="toothlm.report" class="cuspid.toothlm.ResorptionReportNode"/>
    <node id="toothlm.agreement" class="cuspid.toothlm.ManualAgreementNode"/>
  </extension>
</plugin>
