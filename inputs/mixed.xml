<!--
  Finite-element, pseudo-rigid and rigid bodies in two piles on a slab. Each starts 1 mm above the
  one below, so that within 0.05 s every kind of body rests on every kind.
-->
<ParameterList name="Cairn">
  <Parameter name="Gravity" type="Array(double)" value="{0, 0, -10}"/>
  <ParameterList name="Time">
    <Parameter name="Step" type="double" value="5e-4"/>
    <Parameter name="End" type="double" value="0.2"/>
  </ParameterList>
  <ParameterList name="Materials">
    <ParameterList name="rubber">
      <Parameter name="Density" type="double" value="1000"/>
      <Parameter name="Young Modulus" type="double" value="1e7"/>
      <Parameter name="Poisson Ratio" type="double" value="0.3"/>
      <Parameter name="Damping" type="double" value="0.001"/>
    </ParameterList>
    <ParameterList name="stone">
      <Parameter name="Density" type="double" value="2500"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Bodies">
    <ParameterList name="floor">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Plane"/>
    </ParameterList>
    <ParameterList name="slab">
      <Parameter name="Kinematics" type="string" value="Finite Element"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{0.6, 0.24, 0.06}"/>
      <Parameter name="Elements" type="Array(int)" value="{5, 2, 1}"/>
      <Parameter name="Material" type="string" value="rubber"/>
      <Parameter name="Position" type="Array(double)" value="{0, 0, 0.031}"/>
    </ParameterList>
    <!-- The left pile: a pseudo-rigid brick carries one body of each kind. -->
    <ParameterList name="brick">
      <Parameter name="Kinematics" type="string" value="Pseudo-Rigid"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{0.27, 0.16, 0.06}"/>
      <Parameter name="Material" type="string" value="rubber"/>
      <Parameter name="Position" type="Array(double)" value="{-0.15, 0, 0.092}"/>
    </ParameterList>
    <ParameterList name="ball">
      <Parameter name="Kinematics" type="string" value="Rigid"/>
      <Parameter name="Shape" type="string" value="Sphere"/>
      <Parameter name="Radius" type="double" value="0.03"/>
      <Parameter name="Material" type="string" value="stone"/>
      <Parameter name="Position" type="Array(double)" value="{-0.24, 0, 0.153}"/>
    </ParameterList>
    <ParameterList name="egg">
      <Parameter name="Kinematics" type="string" value="Pseudo-Rigid"/>
      <Parameter name="Shape" type="string" value="Ellipsoid"/>
      <Parameter name="Radii" type="Array(double)" value="{0.04, 0.03, 0.025}"/>
      <Parameter name="Material" type="string" value="rubber"/>
      <Parameter name="Position" type="Array(double)" value="{-0.15, 0, 0.148}"/>
    </ParameterList>
    <ParameterList name="die">
      <Parameter name="Kinematics" type="string" value="Finite Element"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{0.05, 0.05, 0.05}"/>
      <Parameter name="Elements" type="Array(int)" value="{2, 2, 2}"/>
      <Parameter name="Rotation" type="Array(double)" value="{0, 0, 20}"/>
      <Parameter name="Material" type="string" value="rubber"/>
      <Parameter name="Position" type="Array(double)" value="{-0.06, 0, 0.148}"/>
    </ParameterList>
    <!-- The right pile: a rigid plinth carries one body of each kind. -->
    <ParameterList name="plinth">
      <Parameter name="Kinematics" type="string" value="Rigid"/>
      <Parameter name="Shape" type="string" value="Convex"/>
      <Parameter name="Vertices" type="Array(double)"
          value="{-0.14, -0.1, 0,
            0.14, -0.1, 0,
            0.14, 0.1, 0,
            -0.14, 0.1, 0,
            -0.12, -0.07, 0.05,
            0.12, -0.07, 0.05,
            0.12, 0.07, 0.05,
            -0.12, 0.07, 0.05}"/>
      <Parameter name="Material" type="string" value="stone"/>
      <Parameter name="Position" type="Array(double)" value="{0.15, 0, 0.062}"/>
    </ParameterList>
    <ParameterList name="pebble">
      <Parameter name="Kinematics" type="string" value="Rigid"/>
      <Parameter name="Shape" type="string" value="Ellipsoid"/>
      <Parameter name="Radii" type="Array(double)" value="{0.03, 0.04, 0.02}"/>
      <Parameter name="Material" type="string" value="stone"/>
      <Parameter name="Position" type="Array(double)" value="{0.07, 0, 0.133}"/>
    </ParameterList>
    <ParameterList name="bead">
      <Parameter name="Kinematics" type="string" value="Pseudo-Rigid"/>
      <Parameter name="Shape" type="string" value="Sphere"/>
      <Parameter name="Radius" type="double" value="0.025"/>
      <Parameter name="Material" type="string" value="rubber"/>
      <Parameter name="Position" type="Array(double)" value="{0.145, 0, 0.138}"/>
    </ParameterList>
    <ParameterList name="block">
      <Parameter name="Kinematics" type="string" value="Finite Element"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{0.05, 0.05, 0.05}"/>
      <Parameter name="Elements" type="Array(int)" value="{2, 2, 2}"/>
      <Parameter name="Material" type="string" value="rubber"/>
      <Parameter name="Position" type="Array(double)" value="{0.22, 0, 0.138}"/>
    </ParameterList>
    <!-- Finite elements on finite elements. -->
    <ParameterList name="tile">
      <Parameter name="Kinematics" type="string" value="Finite Element"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{0.1, 0.03, 0.02}"/>
      <Parameter name="Elements" type="Array(int)" value="{3, 1, 1}"/>
      <Parameter name="Material" type="string" value="rubber"/>
      <Parameter name="Position" type="Array(double)" value="{-0.15, 0.1, 0.072}"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Contact">
    <Parameter name="Friction" type="double" value="0.4"/>
    <ParameterList name="Pairs">
      <ParameterList name="bounce">
        <Parameter name="Groups" type="Array(string)" value="{ball, brick}"/>
        <Parameter name="Restitution" type="double" value="0.5"/>
      </ParameterList>
    </ParameterList>
  </ParameterList>
</ParameterList>
