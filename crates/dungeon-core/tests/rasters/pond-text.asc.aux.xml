<PAMDataset>
  <Metadata>
    <MDI key="AREA_OR_POINT">Area</MDI>
  </Metadata>
  <PAMRasterBand band="1">
    <Offset>-0.3</Offset>
    <Scale>0.1</Scale>
    <ColorInterp>Gray</ColorInterp>
  </PAMRasterBand>
</PAMDataset>
