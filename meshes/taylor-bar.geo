// A quarter of a round bar along z, in metres, in three blocks of hexahedra.
radius = 3.2e-3;
length = 32.4e-3;
core = 0.5 * radius;

Point(1) = {0, 0, 0};
Point(2) = {core, 0, 0};
Point(3) = {0.85 * core, 0.85 * core, 0};
Point(4) = {0, core, 0};
Point(5) = {radius, 0, 0};
Point(6) = {radius * Sqrt(0.5), radius * Sqrt(0.5), 0};
Point(7) = {0, radius, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
Line(5) = {2, 5}; Line(6) = {3, 6}; Line(7) = {4, 7};
Circle(8) = {5, 1, 6}; Circle(9) = {6, 1, 7};
Curve Loop(1) = {1, 2, 3, 4}; Plane Surface(1) = {1};
Curve Loop(2) = {5, 8, -6, -2}; Plane Surface(2) = {2};
Curve Loop(3) = {6, 9, -7, -3}; Plane Surface(3) = {3};
Transfinite Curve{:} = 4;
Transfinite Surface{:};
Recombine Surface{:};
Extrude {0, 0, length} { Surface{1, 2, 3}; Layers{36}; Recombine; }

e = 1e-6;
Physical Volume("bar") = Volume{:};
Physical Surface("x0") = Surface In BoundingBox{-e, -e, -e, e, 1, 1};
Physical Surface("y0") = Surface In BoundingBox{-e, -e, -e, 1, e, 1};
