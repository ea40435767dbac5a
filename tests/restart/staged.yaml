# A bolt clamps two mortared bricks between a floor and a plate. The plate is pushed until the
# mortar cracks, and a spring holds it back.
Gravity: [0, 0, -10]
Stages:
  tighten: {Type: Static, Duration: 1, Step: 0.5}
  push: {Type: Static, Duration: 1, Step: 0.25}
Signals:
  ramp: {Type: Table, Times: [1, 2], Values: [0, 1]}
Materials:
  stone: {Density: 2000, Young Modulus: 1e9, Poisson Ratio: 0.2, Damping: 1e-4}
Bodies:
  floor: {Kinematics: Obstacle, Shape: Plane}
  bricks:
    Kinematics: Finite Element
    Shape: Box
    Size: [0.1, 0.1, 0.05]
    Material: stone
    Position: [0, 0, 0.025]
    Array: {Count: [1, 1, 2], Spacing: [0, 0, 0.05]}
  bolt:
    Kinematics: Finite Element
    Shape: Box
    Size: [0.01, 0.01, 0.1]
    Elements: [1, 1, 4]
    Material: stone
    Position: [0, 0.065, 0.05]
  plate: {Kinematics: Rigid, Shape: Box, Size: [0.1, 0.16, 0.02], Material: stone, Position: [0, 0, 0.11]}
Loads:
  nut: {Group: bolt, Type: Pretension, Value: 20}
  push: {Group: plate, Type: Force, Vector: [100, 0, 0], Signal: ramp}
Joints:
  stay: {Type: Spring, Groups: [plate], Point: [0.05, 0, 0.11], Other Point: [0.5, 0, 0.11], Stiffness: 1e5}
Contact:
  Friction: 0.7
  Interface: {Normal Stiffness: 1e9, Shear Stiffness: 4e8, Tensile Strength: 1e4, Shear Strength: 3e4,
              Mode I Energy: 2, Mode II Energy: 20}
  Pairs:
    foot: {Groups: [bolt, floor], Tied: Yes}
    head: {Groups: [bolt, plate], Tied: Yes}
Output: {Interval: 0.25, Formats: [VTK, Exodus]}
