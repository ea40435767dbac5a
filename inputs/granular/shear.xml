<!-- Plane shear in a periodic box. A rough lid presses 350 grains with about 1 kPa, and then slides over them.
     Its table under groups has the two forces, whose ratio is the friction of the layer. -->
<ParameterList name="Cairn">
  <ParameterList name="Time">
    <Parameter name="Step" value="1e-4"/>
    <Parameter name="End" value="1.3"/>
  </ParameterList>
  <ParameterList name="Periodic">
    <Parameter name="Lower" value="{0, 0, 0}"/>
    <Parameter name="Upper" value="{0.014, 0.014, 1}"/>
    <Parameter name="Axes" value="xy"/>
  </ParameterList>
  <ParameterList name="Signals">
    <ParameterList name="press">
      <Parameter name="Type" value="Constant"/>
      <Parameter name="Value" value="0.2"/>
      <Parameter name="Delay" value="0.01"/>
    </ParameterList>
    <ParameterList name="shear">
      <Parameter name="Type" value="Constant"/>
      <Parameter name="Value" value="0.1"/>
      <Parameter name="Delay" value="0.25"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Materials">
    <ParameterList name="glass">
      <Parameter name="Density" value="2500"/>
      <Parameter name="Young Modulus" value="1e8"/>
      <Parameter name="Poisson Ratio" value="0.2"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Bodies">
    <ParameterList name="grains">
      <Parameter name="Kinematics" value="Rigid"/>
      <Parameter name="Shape" value="Sphere"/>
      <Parameter name="Radius" value="0.001"/>
      <Parameter name="Material" value="glass"/>
      <ParameterList name="Pour">
        <Parameter name="Count" value="350"/>
        <Parameter name="Lower" value="{0, 0, 0.0012}"/>
        <Parameter name="Upper" value="{0.014, 0.014, 0.0368}"/>
        <Parameter name="Sizes" value="{0.8, 1.1}"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="base">
      <Parameter name="Kinematics" value="Obstacle"/>
      <Parameter name="Shape" value="Sphere"/>
      <Parameter name="Radius" value="0.0012"/>
      <ParameterList name="Array">
        <Parameter name="Count" value="{5, 5, 1}"/>
        <Parameter name="Spacing" value="{0.0028, 0.0028, 0}"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="lid">
      <Parameter name="Kinematics" value="Obstacle"/>
      <Parameter name="Shape" value="Sphere"/>
      <Parameter name="Radius" value="0.0012"/>
      <Parameter name="Position" value="{0, 0, 0.038}"/>
      <ParameterList name="Array">
        <Parameter name="Count" value="{5, 5, 1}"/>
        <Parameter name="Spacing" value="{0.0028, 0.0028, 0}"/>
      </ParameterList>
      <ParameterList name="Motion">
        <Parameter name="Force" value="press"/>
        <Parameter name="Direction" value="{0, 0, -1}"/>
        <ParameterList name="Shifts">
          <ParameterList name="shear">
            <Parameter name="Velocity" value="shear"/>
            <Parameter name="Direction" value="{1, 0, 0}"/>
          </ParameterList>
        </ParameterList>
      </ParameterList>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Contact">
    <Parameter name="Law" value="Hertz-Mindlin"/>
    <Parameter name="Friction" value="0.4"/>
    <Parameter name="Restitution" value="0.5"/>
  </ParameterList>
  <ParameterList name="Output">
    <Parameter name="Interval" value="0.1"/>
  </ParameterList>
</ParameterList>
