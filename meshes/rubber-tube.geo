// A tube along y, in millimetres, with radii of 8 and 10.
Point(1) = {8, 0, 0};
Point(2) = {10, 0, 0};
Line(1) = {1, 2};
Transfinite Curve{1} = 4;
strip[] = Extrude {0, 6, 0} { Curve{1}; Layers{2}; Recombine; };
face = strip[1];
For quarter In {1 : 4}
  made[] = Extrude {{0, -1, 0}, {0, 0, 0}, Pi / 2} { Surface{face}; Layers{18}; Recombine; };
  face = made[0];
EndFor
Physical Volume("tube") = Volume{:};
