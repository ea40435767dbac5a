<!--
  Two concrete blocks with a million unknowns, whose meshes do not match, stand on each other on a
  table. The table starts to move sideways with an acceleration of 6.3 m/s^2. The lower block sticks
  to it, and the upper one slides, as friction can pass on only half of that. It needs 5 GB.
-->
<ParameterList name="Cairn">
  <Parameter name="Gravity" type="Array(double)" value="{0, 0, -10}"/>
  <ParameterList name="Time">
    <Parameter name="Step" type="double" value="1e-3"/>
    <Parameter name="End" type="double" value="0.005"/>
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
    <ParameterList name="lower">
      <Parameter name="Kinematics" type="string" value="Finite Element"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{1.2, 1.2, 1}"/>
      <Parameter name="Elements" type="Array(int)" value="{60, 60, 50}"/>
      <Parameter name="Material" type="string" value="concrete"/>
      <Parameter name="Position" type="Array(double)" value="{0, 0, 0.5}"/>
    </ParameterList>
    <ParameterList name="upper">
      <Parameter name="Kinematics" type="string" value="Finite Element"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{1, 1, 0.95}"/>
      <Parameter name="Elements" type="Array(int)" value="{53, 53, 50}"/>
      <Parameter name="Material" type="string" value="concrete"/>
      <Parameter name="Position" type="Array(double)" value="{0, 0, 1.475}"/>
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
    <Parameter name="Friction" type="double" value="0.8"/>
    <ParameterList name="Pairs">
      <ParameterList name="joint">
        <Parameter name="Groups" type="Array(string)" value="{lower, upper}"/>
        <Parameter name="Friction" type="double" value="0.3"/>
      </ParameterList>
    </ParameterList>
  </ParameterList>
</ParameterList>
