<!-- A die is pressed into a rubber block by about a third of its height, and then slides along it.
     The units are millimetres, tonnes and seconds, so stresses are in MPa. -->
<ParameterList name="Cairn">
  <ParameterList name="Stages">
    <ParameterList name="press">
      <Parameter name="Type" value="Static"/>
      <Parameter name="Duration" value="1"/>
      <Parameter name="Step" value="0.1"/>
    </ParameterList>
    <ParameterList name="slide">
      <Parameter name="Type" value="Static"/>
      <Parameter name="Duration" value="1"/>
      <Parameter name="Step" value="0.025"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Materials">
    <ParameterList name="rubber">
      <Parameter name="Model" value="Neo-Hookean"/>
      <Parameter name="Density" value="1.1e-9"/>
      <Parameter name="Young Modulus" value="3"/>
      <Parameter name="Poisson Ratio" value="0.499"/>
    </ParameterList>
    <ParameterList name="nylon">
      <Parameter name="Density" value="1.1e-9"/>
      <Parameter name="Young Modulus" value="3000"/>
      <Parameter name="Poisson Ratio" value="0.35"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Bodies">
    <ParameterList name="block">
      <Parameter name="Kinematics" value="Finite Element"/>
      <Parameter name="Shape" value="Box"/>
      <Parameter name="Size" value="{50, 10, 10}"/>
      <Parameter name="Elements" value="{40, 4, 6}"/>
      <Parameter name="Position" value="{25, 5, 5}"/>
      <Parameter name="Material" value="rubber"/>
    </ParameterList>
    <ParameterList name="die">
      <Parameter name="Kinematics" value="Finite Element"/>
      <Parameter name="Mesh" value="../meshes/die.exo"/>
      <Parameter name="Position" value="{13, 0, 10}"/>
      <Parameter name="Material" value="nylon"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Loads">
    <ParameterList name="base">
      <Parameter name="Group" value="block"/>
      <Parameter name="Side Set" value="zmin"/>
      <Parameter name="Type" value="Fixed"/>
    </ParameterList>
    <ParameterList name="press">
      <Parameter name="Group" value="die"/>
      <Parameter name="Side Set" value="grip"/>
      <Parameter name="Type" value="Velocity"/>
      <Parameter name="Vector" value="{0, 0, -3.1}"/>
      <Parameter name="Stages" value="{press}"/>
    </ParameterList>
    <ParameterList name="slide">
      <Parameter name="Group" value="die"/>
      <Parameter name="Side Set" value="grip"/>
      <Parameter name="Type" value="Velocity"/>
      <Parameter name="Vector" value="{20, 0, 0}"/>
      <Parameter name="Stages" value="{slide}"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Contact">
    <Parameter name="Friction" value="0.2"/>
  </ParameterList>
  <ParameterList name="Output">
    <Parameter name="Interval" value="0.1"/>
  </ParameterList>
</ParameterList>
