// A half of a thick tube along y, in millimetres. Its lowest line is at z = 0.
Point(1) = {-6, -1, 9};
Point(2) = {-9, -1, 9};
Line(1) = {1, 2};
Transfinite Curve{1} = 3;
strip[] = Extrude {0, 12, 0} { Curve{1}; Layers{3}; Recombine; };
face = strip[1];
For quarter In {1 : 2}
  made[] = Extrude {{0, -1, 0}, {0, 0, 9}, Pi / 2} { Surface{face}; Layers{9}; Recombine; };
  face = made[0];
EndFor
Physical Volume("die") = Volume{:};
Physical Surface("grip") = {strip[1], face};
