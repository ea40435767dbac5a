<!--
  Three cubes of 1 kg rest on a floor, which carries 30 N. Their mean vertical stresses are
  -2500, -1500 and -500 Pa.
-->
<ParameterList name="Cairn">
  <Parameter name="Gravity" type="Array(double)" value="{0, 0, -10}"/>
  <ParameterList name="Time">
    <Parameter name="Step" type="double" value="5e-4"/>
    <Parameter name="End" type="double" value="0.2"/>
  </ParameterList>
  <ParameterList name="Materials">
    <ParameterList name="graphite">
      <Parameter name="Density" type="double" value="1000"/>
      <Parameter name="Young Modulus" type="double" value="1e9"/>
      <Parameter name="Poisson Ratio" type="double" value="0.25"/>
      <Parameter name="Damping" type="double" value="5e-4"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Bodies">
    <ParameterList name="stack">
      <Parameter name="Kinematics" type="string" value="Finite Element"/>
      <Parameter name="Mesh" type="string" value="../meshes/three-cubes.exo"/>
      <Parameter name="Material" type="string" value="graphite"/>
    </ParameterList>
    <ParameterList name="floor">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Plane"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Contact">
    <Parameter name="Friction" type="double" value="0.3"/>
  </ParameterList>
</ParameterList>
