# cairn_find(arguments of find_package...)
# For a package that the libraries link. The installed CairnConfig.cmake looks for it too.
macro(cairn_find)
  find_package(${ARGV} REQUIRED)
  string(JOIN " " cairn_wanted ${ARGV})
  string(APPEND CAIRN_FIND_DEPENDENCIES "find_dependency(${cairn_wanted})\n")
endmacro()

set(MPI_CXX_SKIP_MPICXX ON)
cairn_find(MPI COMPONENTS C CXX)
cairn_find(OpenMP COMPONENTS CXX)
cairn_find(fmt)
cairn_find(Trilinos 13.2 COMPONENTS Tpetra Belos Amesos2 Ifpack2 MueLu Zoltan2)
cairn_find(EXPAT)
cairn_find(HDF5 COMPONENTS C)
cairn_find(nlohmann_json)
cairn_find(ZLIB)
cairn_find(PNG)
cairn_find(Threads)
cairn_find(VTK 9.1 COMPONENTS CommonCore CommonDataModel IOCore IOXML)
find_library(EXODUS_LIBRARY NAMES exoIIv2c exodus HINTS ${Trilinos_LIBRARY_DIRS} REQUIRED)
find_library(NETCDF_LIBRARY netcdf REQUIRED)

# cairn_trilinos_target(NAME PACKAGES names... LIBRARIES names...)
# Trilinos offers all of its libraries for linking, and each target here names those of one job. From
# version 14 on, its packages have targets of their own. Before that, the libraries go by name.
function(cairn_trilinos_target name)
  cmake_parse_arguments(PARSE_ARGV 1 JOB "" "" "PACKAGES;LIBRARIES")
  add_library(cairn_${name} INTERFACE)
  cairn_export(${name})
  target_link_libraries(cairn_${name} INTERFACE MPI::MPI_CXX)
  if(TARGET Tpetra::all_libs)
    list(TRANSFORM JOB_PACKAGES APPEND ::all_libs)
    target_link_libraries(cairn_${name} INTERFACE ${JOB_PACKAGES})
    return()
  endif()
  if(trilinos_tpetra IN_LIST Trilinos_LIBRARIES)
    list(TRANSFORM JOB_LIBRARIES PREPEND trilinos_)
  endif()
  target_include_directories(cairn_${name} SYSTEM INTERFACE ${Trilinos_INCLUDE_DIRS})
  target_link_libraries(cairn_${name} INTERFACE ${JOB_LIBRARIES})
endfunction()

cairn_trilinos_target(teuchos PACKAGES Teuchos
  LIBRARIES teuchosparameterlist teuchoscomm teuchoscore)
cairn_trilinos_target(tpetra PACKAGES Tpetra LIBRARIES tpetra kokkoscore teuchoscomm teuchoscore)
cairn_trilinos_target(krylov PACKAGES Belos LIBRARIES belos teuchosnumerics teuchosparameterlist)
cairn_trilinos_target(amesos2 PACKAGES Amesos2 LIBRARIES amesos2 tacho teuchosparameterlist)
cairn_trilinos_target(suitesparse PACKAGES Amesos2 LIBRARIES trilinosss)  # its AMD and KLU
cairn_trilinos_target(multigrid PACKAGES MueLu Ifpack2
  LIBRARIES muelu-adapters muelu-interface muelu ifpack2 xpetra-sup xpetra tpetraext kokkoskernels
            epetra thyracore teuchosparameterlist)
cairn_trilinos_target(zoltan2 PACKAGES Zoltan2 LIBRARIES zoltan2 zoltan xpetra teuchosparameterlist)

# Amesos2 links Tacho where Trilinos has it.
find_path(TACHO_INCLUDE_DIR Tacho_Solver.hpp PATHS ${Trilinos_INCLUDE_DIRS} NO_DEFAULT_PATH)

# Scotch orders sparse factorisations, and Zoltan2's headers include its own.
find_path(SCOTCH_INCLUDE_DIR ptscotch.h PATH_SUFFIXES scotch REQUIRED)
add_library(cairn_scotch INTERFACE)
cairn_export(scotch)
target_include_directories(cairn_scotch SYSTEM INTERFACE ${SCOTCH_INCLUDE_DIR})
target_link_libraries(cairn_scotch INTERFACE ptscotch scotch ptscotcherr MPI::MPI_CXX)
target_link_libraries(cairn_zoltan2 INTERFACE Cairn::scotch)
