<!--
  A steel beam, 1 m long and 50 mm square, is held at one end. A force of 100 N at the other grows
  over 0.05 s. The damping is near critical for the first mode, at 41 Hz, so the beam comes to rest.
  Beam theory puts its tip at F L^3 / 3 E I = 0.32 mm, and its centre of mass 3/8 as low.
-->
<ParameterList name="Cairn">
  <ParameterList name="Time">
    <Parameter name="Step" type="double" value="5e-4"/>
    <Parameter name="End" type="double" value="0.15"/>
  </ParameterList>
  <ParameterList name="Materials">
    <ParameterList name="steel">
      <Parameter name="Density" type="double" value="7850"/>
      <Parameter name="Young Modulus" type="double" value="2e11"/>
      <Parameter name="Poisson Ratio" type="double" value="0.3"/>
      <Parameter name="Damping" type="double" value="7e-3"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Signals">
    <ParameterList name="ramp">
      <Parameter name="Type" type="string" value="Table"/>
      <Parameter name="Times" type="Array(double)" value="{0, 0.05}"/>
      <Parameter name="Values" type="Array(double)" value="{0, 1}"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Bodies">
    <ParameterList name="beam">
      <Parameter name="Kinematics" type="string" value="Finite Element"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{1, 0.05, 0.05}"/>
      <Parameter name="Elements" type="Array(int)" value="{10, 1, 1}"/>
      <Parameter name="Element Type" type="string" value="HEX20"/>
      <Parameter name="Material" type="string" value="steel"/>
      <Parameter name="Position" type="Array(double)" value="{0.5, 0, 0}"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Loads">
    <ParameterList name="wall">
      <Parameter name="Group" type="string" value="beam"/>
      <Parameter name="Side Set" type="string" value="xmin"/>
      <Parameter name="Type" type="string" value="Fixed"/>
    </ParameterList>
    <ParameterList name="tip">
      <Parameter name="Group" type="string" value="beam"/>
      <Parameter name="Side Set" type="string" value="xmax"/>
      <Parameter name="Type" type="string" value="Force"/>
      <Parameter name="Vector" type="Array(double)" value="{0, 0, -100}"/>
      <Parameter name="Signal" type="string" value="ramp"/>
    </ParameterList>
  </ParameterList>
</ParameterList>
