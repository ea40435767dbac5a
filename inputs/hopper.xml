<!--
  120 rigid spheres are poured into a funnel, and run through it into a bin. The funnel is a cone
  of 16 sides, 0.2 high, with a radius of 0.25 at its rim and 0.07 at its outlet, which is at z = 0.
-->
<ParameterList name="Cairn">
  <Parameter name="Gravity" type="Array(double)" value="{0, 0, -10}"/>
  <ParameterList name="Time">
    <Parameter name="Step" type="double" value="0.001"/>
    <Parameter name="End" type="double" value="1.5"/>
  </ParameterList>
  <ParameterList name="Materials">
    <ParameterList name="glass">
      <Parameter name="Density" type="double" value="2500"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Bodies">
    <ParameterList name="grains">
      <Parameter name="Kinematics" type="string" value="Rigid"/>
      <Parameter name="Shape" type="string" value="Sphere"/>
      <Parameter name="Radius" type="double" value="0.015"/>
      <Parameter name="Material" type="string" value="glass"/>
      <ParameterList name="Pour">
        <Parameter name="Count" type="int" value="120"/>
        <Parameter name="Lower" type="Array(double)" value="{0, -0.08, 0.45}"/>
        <Parameter name="Upper" type="Array(double)" value="{0.16, 0.08, 0.5}"/>
        <Parameter name="Seed" type="int" value="1"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="funnel">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Surface"/>
      <Parameter name="File" type="string" value="../meshes/funnel.stl"/>
      <Parameter name="Position" type="Array(double)" value="{0, 0, 0.25}"/>
    </ParameterList>
    <ParameterList name="bin">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Pipe"/>
      <Parameter name="Radius" type="double" value="0.25"/>
      <Parameter name="Thickness" type="double" value="0.01"/>
      <Parameter name="Length" type="double" value="0.2"/>
      <Parameter name="Facets" type="int" value="16"/>
      <Parameter name="Position" type="Array(double)" value="{0, 0, 0.1}"/>
    </ParameterList>
    <ParameterList name="floor">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Plane"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Contact">
    <Parameter name="Friction" type="double" value="0.3"/>
    <Parameter name="Restitution" type="double" value="0.2"/>
    <ParameterList name="Pairs">
      <ParameterList name="polished funnel">
        <Parameter name="Groups" type="Array(string)" value="{grains, funnel}"/>
        <Parameter name="Friction" type="double" value="0.1"/>
      </ParameterList>
    </ParameterList>
  </ParameterList>
</ParameterList>
