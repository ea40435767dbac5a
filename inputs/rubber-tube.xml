<!-- A rubber tube with a wall of 2 is pressed flat on to itself, until the plates are 3.8 apart.
     The units are millimetres, tonnes and seconds, so stresses are in MPa. -->
<ParameterList name="Cairn">
  <ParameterList name="Stages">
    <ParameterList name="press">
      <Parameter name="Type" value="Static"/>
      <Parameter name="Duration" value="1"/>
      <Parameter name="Step" value="0.05"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Materials">
    <ParameterList name="rubber">
      <Parameter name="Model" value="Neo-Hookean"/>
      <Parameter name="Density" value="1.1e-9"/>
      <Parameter name="Young Modulus" value="3"/>
      <Parameter name="Poisson Ratio" value="0.499"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Signals">
    <ParameterList name="ramp">
      <Parameter name="Type" value="Table"/>
      <Parameter name="Times" value="{0, 1}"/>
      <Parameter name="Values" value="{0, 1}"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Bodies">
    <ParameterList name="tube">
      <Parameter name="Kinematics" value="Finite Element"/>
      <Parameter name="Mesh" value="../meshes/rubber-tube.exo"/>
      <Parameter name="Material" value="rubber"/>
      <Parameter name="Self Contact" value="Yes"/>
    </ParameterList>
    <ParameterList name="floor">
      <Parameter name="Kinematics" value="Obstacle"/>
      <Parameter name="Shape" value="Plane"/>
      <Parameter name="Position" value="{0, 0, -10}"/>
    </ParameterList>
    <ParameterList name="plate">
      <Parameter name="Kinematics" value="Obstacle"/>
      <Parameter name="Shape" value="Plane"/>
      <Parameter name="Position" value="{0, 0, 10}"/>
      <Parameter name="Normal" value="{0, 0, -1}"/>
      <ParameterList name="Motion">
        <Parameter name="Direction" value="{0, 0, -16.2}"/>
        <Parameter name="Displacement" value="ramp"/>
      </ParameterList>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Contact">
    <Parameter name="Friction" value="0.3"/>
  </ParameterList>
  <ParameterList name="Output">
    <Parameter name="Interval" value="0.1"/>
  </ParameterList>
</ParameterList>
