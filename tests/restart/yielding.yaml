# A warm steel block is crushed under a plate, and then struck by a rubber cube and a lead ball.
Stages:
  crush: {Type: Static, Duration: 1, Step: 0.25}
  strike: {Type: Dynamic, Duration: 2e-4, Step: 1e-5}
Signals:
  ramp: {Type: Table, Times: [0, 1], Values: [0, 1]}
Materials:
  steel: {Model: Plastic, Density: 7800, Young Modulus: 2e11, Poisson Ratio: 0.3, Yield Stress: 2e8,
          Hardening Modulus: 2e9, Thermal Expansion: 1e-5}
  lead: {Model: Plastic, Density: 11000, Young Modulus: 1.6e10, Poisson Ratio: 0.4, Yield Stress: 1e6}
  rubber: {Model: Neo-Hookean, Density: 1100, Young Modulus: 3e7, Poisson Ratio: 0.49}
Bodies:
  floor: {Kinematics: Obstacle, Shape: Plane}
  plate:
    Kinematics: Obstacle
    Shape: Plane
    Normal: [0, 0, -1]
    Position: [0, 0, 0.1]
    Motion: {Direction: [0, 0, -0.002], Displacement: ramp}
  block: {Kinematics: Finite Element, Shape: Box, Size: [0.1, 0.1, 0.1], Elements: [3, 3, 4],
          Position: [0, 0, 0.05], Material: steel}
  cube: {Kinematics: Finite Element, Shape: Box, Size: [0.02, 0.02, 0.02], Position: [-0.0612, 0, 0.05],
         Material: rubber}
  ball: {Kinematics: Pseudo-Rigid, Shape: Sphere, Radius: 0.01, Position: [0.0612, 0, 0.05], Material: lead}
Loads:
  heat: {Group: block, Type: Temperature, Value: 100, Signal: ramp}
  left: {Group: cube, Type: Acceleration, Vector: [1e5, 0, 0], Stages: [strike]}
  right: {Group: ball, Type: Acceleration, Vector: [-1e5, 0, 0], Stages: [strike]}
Contact: {Friction: 0.2}
Output: {Interval: 0.5, Formats: [VTK, Exodus]}
