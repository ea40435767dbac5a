<!--
  A wall of 3 x 2 x 5 cubes stands loose on a table, which starts to shake at 0.1 s with an
  acceleration amplitude of 0.4 * 2 pi * 2 = 5 m/s^2. The columns rock, knock together and fall.
-->
<ParameterList name="Cairn">
  <Parameter name="Gravity" type="Array(double)" value="{0, 0, -10}"/>
  <ParameterList name="Time">
    <Parameter name="Step" type="double" value="5e-4"/>
    <Parameter name="End" type="double" value="1.5"/>
  </ParameterList>
  <ParameterList name="Materials">
    <ParameterList name="graphite">
      <Parameter name="Density" type="double" value="1000"/>
      <Parameter name="Young Modulus" type="double" value="1e9"/>
      <Parameter name="Poisson Ratio" type="double" value="0.25"/>
      <Parameter name="Damping" type="double" value="5e-4"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Signals">
    <ParameterList name="shake">
      <Parameter name="Type" type="string" value="Sine"/>
      <Parameter name="Amplitude" type="double" value="0.4"/>
      <Parameter name="Frequency" type="double" value="2"/>
      <Parameter name="Delay" type="double" value="0.1"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Bodies">
    <ParameterList name="cubes">
      <Parameter name="Kinematics" type="string" value="Finite Element"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{0.1, 0.1, 0.1}"/>
      <Parameter name="Elements" type="Array(int)" value="{2, 2, 2}"/>
      <Parameter name="Material" type="string" value="graphite"/>
      <Parameter name="Position" type="Array(double)" value="{0, 0, 0.05}"/>
      <ParameterList name="Array">
        <Parameter name="Count" type="Array(int)" value="{3, 2, 5}"/>
        <Parameter name="Spacing" type="Array(double)" value="{0.11, 0.11, 0.1}"/>
      </ParameterList>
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
