# Link this to run the cairn program through support/program.hpp.
add_library(cairn_test_program INTERFACE)
add_dependencies(cairn_test_program cairn)
target_compile_definitions(cairn_test_program INTERFACE
  CAIRN_PROGRAM="$<TARGET_FILE:cairn>" CAIRN_MPIEXEC="${MPIEXEC_EXECUTABLE}")
