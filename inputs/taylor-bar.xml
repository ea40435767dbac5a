<!-- Taylor's test: a copper bar strikes a smooth wall at 227 m/s. This is a quarter of it, in SI units.
     It ends about 21.4 mm long, with a foot of about 7.1 mm in radius. -->
<ParameterList name="Cairn">
  <ParameterList name="Time">
    <Parameter name="Step" value="2.5e-7"/>
    <Parameter name="End" value="8e-5"/>
  </ParameterList>
  <ParameterList name="Materials">
    <ParameterList name="copper">
      <Parameter name="Model" value="Plastic"/>
      <Parameter name="Density" value="8930"/>
      <Parameter name="Young Modulus" value="117e9"/>
      <Parameter name="Poisson Ratio" value="0.35"/>
      <Parameter name="Yield Stress" value="400e6"/>
      <Parameter name="Hardening Modulus" value="100e6"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Bodies">
    <ParameterList name="bar">
      <Parameter name="Kinematics" value="Finite Element"/>
      <Parameter name="Formulation" value="Total Lagrangian"/>
      <Parameter name="Mesh" value="../meshes/taylor-bar.exo"/>
      <Parameter name="Material" value="copper"/>
      <Parameter name="Velocity" value="{0, 0, -227}"/>
    </ParameterList>
    <ParameterList name="wall">
      <Parameter name="Kinematics" value="Obstacle"/>
      <Parameter name="Shape" value="Plane"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Loads">
    <ParameterList name="x0">
      <Parameter name="Group" value="bar"/>
      <Parameter name="Side Set" value="x0"/>
      <Parameter name="Type" value="Fixed"/>
      <Parameter name="Components" value="x"/>
    </ParameterList>
    <ParameterList name="y0">
      <Parameter name="Group" value="bar"/>
      <Parameter name="Side Set" value="y0"/>
      <Parameter name="Type" value="Fixed"/>
      <Parameter name="Components" value="y"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Probes">
    <ParameterList name="foot">
      <Parameter name="Group" value="bar"/>
      <Parameter name="Point" value="{3.2e-3, 0, 0}"/>
    </ParameterList>
    <ParameterList name="centre">
      <Parameter name="Group" value="bar"/>
      <Parameter name="Point" value="{0, 0, 0}"/>
    </ParameterList>
    <ParameterList name="top">
      <Parameter name="Group" value="bar"/>
      <Parameter name="Point" value="{0, 0, 32.4e-3}"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Contact">
    <Parameter name="Friction" value="0"/>
  </ParameterList>
  <ParameterList name="Output">
    <Parameter name="Interval" value="4e-6"/>
  </ParameterList>
</ParameterList>
