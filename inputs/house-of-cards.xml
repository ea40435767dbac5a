<!--
  Two storeys of rigid cards, 25 degrees from vertical. The house stands at a Friction of 0.8, and
  falls at 0.1. With L = 0.1 and t = 0.002, a leaning card's centre is (L sin 25 + t cos 25) / 2
  from its ridge, and (L cos 25 + t sin 25) / 2 above its foot.
-->
<ParameterList name="Cairn">
  <Parameter name="Gravity" type="Array(double)" value="{0, 0, -10}"/>
  <ParameterList name="Time">
    <Parameter name="Step" type="double" value="0.001"/>
    <Parameter name="End" type="double" value="2"/>
  </ParameterList>
  <ParameterList name="Materials">
    <ParameterList name="card">
      <Parameter name="Density" type="double" value="700"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Bodies">
    <ParameterList name="lower left">
      <Parameter name="Kinematics" type="string" value="Rigid"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{0.002, 0.06, 0.1}"/>
      <Parameter name="Material" type="string" value="card"/>
      <Parameter name="Rotation" type="Array(double)" value="{0, 25, 0}"/>
      <Parameter name="Position" type="Array(double)" value="{-0.0670372208740716, 0, 0.0457380076135732}"/>
      <ParameterList name="Array">
        <Parameter name="Count" type="Array(int)" value="{2, 1, 1}"/>
        <Parameter name="Spacing" type="Array(double)" value="{0.09, 0, 0}"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="lower right">
      <Parameter name="Kinematics" type="string" value="Rigid"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{0.002, 0.06, 0.1}"/>
      <Parameter name="Material" type="string" value="card"/>
      <Parameter name="Rotation" type="Array(double)" value="{0, -25, 0}"/>
      <Parameter name="Position" type="Array(double)" value="{-0.0229627791259284, 0, 0.0457380076135732}"/>
      <ParameterList name="Array">
        <Parameter name="Count" type="Array(int)" value="{2, 1, 1}"/>
        <Parameter name="Spacing" type="Array(double)" value="{0.09, 0, 0}"/>
      </ParameterList>
    </ParameterList>
    <ParameterList name="deck">
      <Parameter name="Kinematics" type="string" value="Rigid"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{0.1, 0.06, 0.002}"/>
      <Parameter name="Material" type="string" value="card"/>
      <Parameter name="Position" type="Array(double)" value="{0, 0, 0.0924760152271464}"/>
    </ParameterList>
    <ParameterList name="upper left">
      <Parameter name="Kinematics" type="string" value="Rigid"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{0.002, 0.06, 0.1}"/>
      <Parameter name="Material" type="string" value="card"/>
      <Parameter name="Rotation" type="Array(double)" value="{0, 25, 0}"/>
      <Parameter name="Position" type="Array(double)" value="{-0.0220372208740716, 0, 0.13921402284072}"/>
    </ParameterList>
    <ParameterList name="upper right">
      <Parameter name="Kinematics" type="string" value="Rigid"/>
      <Parameter name="Shape" type="string" value="Box"/>
      <Parameter name="Size" type="Array(double)" value="{0.002, 0.06, 0.1}"/>
      <Parameter name="Material" type="string" value="card"/>
      <Parameter name="Rotation" type="Array(double)" value="{0, -25, 0}"/>
      <Parameter name="Position" type="Array(double)" value="{0.0220372208740716, 0, 0.13921402284072}"/>
    </ParameterList>
    <ParameterList name="table">
      <Parameter name="Kinematics" type="string" value="Obstacle"/>
      <Parameter name="Shape" type="string" value="Plane"/>
    </ParameterList>
  </ParameterList>
  <ParameterList name="Contact">
    <Parameter name="Friction" type="double" value="0.8"/>
  </ParameterList>
</ParameterList>
