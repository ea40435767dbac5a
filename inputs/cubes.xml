<!--
  The benchmark: 5 x 5 x 5 cubes of 0.1 m, 2 mm apart, in a box that touches them at the start.
  They settle for 0.6 s. Then the box shakes along its horizontal diagonal at 2 Hz, with an
  acceleration amplitude of sqrt(2) * 0.2814 * 2 pi * 2 = 5 m/s^2.
-->
<ParameterList name="Cairn">
  <Parameter name="Gravity" type="Array(double)" value="{0, 0, -10}"/>
  <ParameterList name="Time">
    <Parameter name="Step" type="double" value="5e-4"/>
    <Parameter name="End" type="double" value="3"/>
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
      <Parameter name="Amplitude" type="double" value="0.2814"/>
      <Parameter name="Frequency" type="double" value="2"/>
      <Parameter name="Delay" type="double" value="0.6"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Bodies">
    <ParameterList name="cubes">
      <Parameter name="Kinematics" type="string" value="Finite Element"/>
      <Parameter name="Mesh" type="string" value="../meshes/cubes.exo"/>
      <Parameter name="Material" type="string" value="graphite"/>
    </ParameterList>
    <ParameterList name="wall xmin">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Plane"/>
      <Parameter name="Normal" type="Array(double)" value="{1, 0, 0}"/>
      <ParameterList name="Motion">
        <Parameter name="Direction" type="Array(double)" value="{1, 1, 0}"/>
        <Parameter name="Velocity" type="string" value="shake"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="wall xmax">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Plane"/>
      <Parameter name="Normal" type="Array(double)" value="{-1, 0, 0}"/>
      <Parameter name="Position" type="Array(double)" value="{0.508, 0, 0}"/>
      <ParameterList name="Motion">
        <Parameter name="Direction" type="Array(double)" value="{1, 1, 0}"/>
        <Parameter name="Velocity" type="string" value="shake"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="wall ymin">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Plane"/>
      <Parameter name="Normal" type="Array(double)" value="{0, 1, 0}"/>
      <ParameterList name="Motion">
        <Parameter name="Direction" type="Array(double)" value="{1, 1, 0}"/>
        <Parameter name="Velocity" type="string" value="shake"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="wall ymax">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Plane"/>
      <Parameter name="Normal" type="Array(double)" value="{0, -1, 0}"/>
      <Parameter name="Position" type="Array(double)" value="{0, 0.508, 0}"/>
      <ParameterList name="Motion">
        <Parameter name="Direction" type="Array(double)" value="{1, 1, 0}"/>
        <Parameter name="Velocity" type="string" value="shake"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="floor">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Plane"/>
      <Parameter name="Normal" type="Array(double)" value="{0, 0, 1}"/>
      <ParameterList name="Motion">
        <Parameter name="Direction" type="Array(double)" value="{1, 1, 0}"/>
        <Parameter name="Velocity" type="string" value="shake"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="lid">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Plane"/>
      <Parameter name="Normal" type="Array(double)" value="{0, 0, -1}"/>
      <Parameter name="Position" type="Array(double)" value="{0, 0, 0.508}"/>
      <ParameterList name="Motion">
        <Parameter name="Direction" type="Array(double)" value="{1, 1, 0}"/>
        <Parameter name="Velocity" type="string" value="shake"/>
      </ParameterList>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Contact">
    <Parameter name="Method" type="string" value="Node To Surface"/>
    <Parameter name="Friction" type="double" value="0.1"/>
  </ParameterList>
</ParameterList>
