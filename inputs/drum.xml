<!--
  The rotating drum: 100 rigid ellipsoids settle in a pipe with two lifters, which turns at
  1 rad/s from t = 1.23 s. They start in three layers of 8 x 4, with the last four below those.
  Rigid bodies use only the Density; the rest of the material serves a switch to Pseudo-Rigid.
-->
<ParameterList name="Cairn">
  <Parameter name="Gravity" type="Array(double)" value="{0, 0, -10}"/>
  <ParameterList name="Time">
    <Parameter name="Step" type="double" value="0.001"/>
    <Parameter name="End" type="double" value="10"/>
  </ParameterList>
  <ParameterList name="Materials">
    <ParameterList name="grain">
      <Parameter name="Density" type="double" value="100"/>
      <Parameter name="Young Modulus" type="double" value="1e6"/>
      <Parameter name="Poisson Ratio" type="double" value="0.25"/>
      <Parameter name="Damping" type="double" value="0.001"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Signals">
    <ParameterList name="turn">
      <Parameter name="Type" type="string" value="Constant"/>
      <Parameter name="Value" type="double" value="1"/>
      <Parameter name="Delay" type="double" value="1.23"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Bodies">
    <ParameterList name="particles">
      <Parameter name="Kinematics" type="string" value="Rigid"/>
      <Parameter name="Shape" type="string" value="Ellipsoid"/>
      <Parameter name="Radii" type="Array(double)" value="{0.09, 0.05, 0.1}"/>
      <Parameter name="Material" type="string" value="grain"/>
      <Parameter name="Position" type="Array(double)" value="{-0.7, 0.05, 0.25}"/>
      <ParameterList name="Array">
        <Parameter name="Count" type="Array(int)" value="{8, 4, 4}"/>
        <Parameter name="Spacing" type="Array(double)" value="{0.18, 0.1, -0.2}"/>
        <Parameter name="Limit" type="int" value="100"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="drum">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Pipe"/>
      <Parameter name="Radius" type="double" value="1"/>
      <Parameter name="Thickness" type="double" value="0.05"/>
      <Parameter name="Length" type="double" value="0.5"/>
      <Parameter name="Facets" type="int" value="32"/>
      <Parameter name="Rotation" type="Array(double)" value="{90, 0, 0}"/>
      <Parameter name="Position" type="Array(double)" value="{0, 0.25, 0}"/>
      <ParameterList name="Motion">
        <Parameter name="Axis" type="Array(double)" value="{0, 1, 0}"/>
        <Parameter name="Angular Velocity" type="string" value="turn"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="lifters">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{0.2, 0.5, 0.2}"/>
      <Parameter name="Position" type="Array(double)" value="{-0.9, 0.25, 0}"/>
      <ParameterList name="Array">
        <Parameter name="Count" type="Array(int)" value="{2, 1, 1}"/>
        <Parameter name="Spacing" type="Array(double)" value="{1.8, 0, 0}"/>
      </ParameterList>
      <ParameterList name="Motion">
        <Parameter name="Axis" type="Array(double)" value="{0, 1, 0}"/>
        <Parameter name="Angular Velocity" type="string" value="turn"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="wall ymin">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Plane"/>
      <Parameter name="Normal" type="Array(double)" value="{0, 1, 0}"/>
      <Parameter name="Position" type="Array(double)" value="{0, -0.002, 0}"/>
    </ParameterList>
    <ParameterList name="wall ymax">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Plane"/>
      <Parameter name="Normal" type="Array(double)" value="{0, -1, 0}"/>
      <Parameter name="Position" type="Array(double)" value="{0, 0.502, 0}"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Contact">
    <Parameter name="Friction" type="double" value="0.3"/>
  </ParameterList>
</ParameterList>
