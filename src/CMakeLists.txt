# A layer may use the layers that it names as PUBLIC, and whatever those may use.
cairn_layer(core PUBLIC MPI::MPI_CXX Cairn::tpetra)
cairn_layer(mesh PUBLIC cairn_core)
cairn_layer(geometry PUBLIC cairn_core PRIVATE qhull_r)
cairn_layer(solver PUBLIC cairn_core PRIVATE Cairn::krylov Cairn::amesos2 Cairn::suitesparse)
set_source_files_properties(solver/linear/distributed_lu.cpp PROPERTIES
  COMPILE_OPTIONS -O1)  # most of it is Trilinos's
cairn_layer(parallel PUBLIC cairn_core PRIVATE Cairn::zoltan2)
set_source_files_properties(parallel/zoltan2.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)
cairn_layer(body PUBLIC cairn_mesh cairn_geometry PRIVATE Cairn::amesos2 Cairn::scotch)
set_source_files_properties(body/elements/factors/tacho.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)
cairn_layer(constraint PUBLIC cairn_body cairn_solver)
cairn_layer(model PUBLIC cairn_constraint cairn_parallel)
target_compile_options(cairn_model PRIVATE -O1)  # it is not hot
cairn_layer(distribution PUBLIC cairn_model)
cairn_layer(setup PUBLIC cairn_distribution)
cairn_layer(observe PUBLIC cairn_setup)
cairn_layer(dynamics PUBLIC cairn_observe)
add_subdirectory(io)
