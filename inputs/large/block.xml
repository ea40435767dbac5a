<!--
  A concrete block of 104,544 unknowns stands with 1,089 nodes on a table. The table shakes sideways
  with an acceleration amplitude of 0.05 * 2 pi * 20 = 6.3 m/s^2, which is more than friction can
  pass on, so the block slides and sticks in turn.
-->
<ParameterList name="Cairn">
  <Parameter name="Gravity" type="Array(double)" value="{0, 0, -10}"/>
  <ParameterList name="Time">
    <Parameter name="Step" type="double" value="1e-3"/>
    <Parameter name="End" type="double" value="0.05"/>
  </ParameterList>
  <ParameterList name="Materials">
    <ParameterList name="concrete">
      <Parameter name="Density" type="double" value="2400"/>
      <Parameter name="Young Modulus" type="double" value="3e10"/>
      <Parameter name="Poisson Ratio" type="double" value="0.2"/>
      <Parameter name="Damping" type="double" value="1e-3"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Signals">
    <ParameterList name="shake">
      <Parameter name="Type" type="string" value="Sine"/>
      <Parameter name="Amplitude" type="double" value="0.05"/>
      <Parameter name="Frequency" type="double" value="20"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Bodies">
    <ParameterList name="block">
      <Parameter name="Kinematics" type="string" value="Finite Element"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{1.6, 1.6, 1.55}"/>
      <Parameter name="Elements" type="Array(int)" value="{32, 32, 31}"/>
      <Parameter name="Material" type="string" value="concrete"/>
      <Parameter name="Position" type="Array(double)" value="{0, 0, 0.775}"/>
    </ParameterList>
    <ParameterList name="table">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Plane"/>
      <ParameterList name="Motion">
        <Parameter name="Direction" type="Array(double)" value="{0.8, 0.6, 0}"/>
        <Parameter name="Velocity" type="string" value="shake"/>
      </ParameterList>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Contact">
    <Parameter name="Friction" type="double" value="0.5"/>
  </ParameterList>
</ParameterList>
