# A belt drags clumps round a periodic box, under a lid that presses on them.
Time: {Step: 1e-4, End: 0.08}
Gravity: [0, 0, -10]
Periodic: {Lower: [0, 0, 0], Upper: [0.012, 0.012, 1], Axes: xy}
Signals:
  press: {Type: Constant, Value: 1, Delay: 0.003}
Materials:
  glass: {Density: 2500, Young Modulus: 1e9, Poisson Ratio: 0.2}
Bodies:
  grains:
    Kinematics: Rigid
    Shape: Clump
    Centres: [0, 0, 0, 0.001, 0, 0]
    Radii: [0.001, 0.0008]
    Material: glass
    Rotation: [20, 30, 40]
    Pour: {Count: 40, Lower: [0, 0, 0], Upper: [0.012, 0.012, 0.012]}
  belt: {Kinematics: Obstacle, Shape: Plane, Surface Velocity: [0.5, 0.2, 0]}
  lid:
    Kinematics: Obstacle
    Shape: Plane
    Normal: [0, 0, -1]
    Position: [0, 0, 0.012]
    Motion: {Force: press, Direction: [0, 0, -1]}
Contact: {Law: Hertz-Mindlin, Friction: 0.4, Restitution: 0.5}
Output: {Interval: 0.02, Checkpoint Interval: 0.0613, Formats: [VTK, Exodus]}
