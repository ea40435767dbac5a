# Compiler settings that every Cairn target shares.
add_library(cairn_options INTERFACE)
target_compile_options(cairn_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -fno-math-errno
  $<$<BOOL:${CAIRN_WARNINGS_AS_ERRORS}>:-Werror>
  # No interface passes a wide vector, so how one is passed without AVX does not matter.
  $<IF:$<BOOL:${CAIRN_PORTABLE}>,-Wno-psabi,-march=native>)

# cairn_export(NAME)
# Makes the library cairn_NAME known as Cairn::NAME, in this build and once it is installed.
function(cairn_export name)
  add_library(Cairn::${name} ALIAS cairn_${name})
  set_target_properties(cairn_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS cairn_${name} EXPORT CairnTargets COMPONENT development)
endfunction()

# A program links this, which stands for all the layers. PublicHeaders.cmake installs it.
add_library(cairn_cairn INTERFACE)
target_compile_features(cairn_cairn INTERFACE cxx_std_20)
add_library(Cairn::cairn ALIAS cairn_cairn)
set_target_properties(cairn_cairn PROPERTIES EXPORT_NAME cairn)

# cairn_layer(NAME [PUBLIC targets...] [PRIVATE targets...])
# Builds the sources of the folder NAME, under the current one, into the library cairn_NAME.
function(cairn_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 LAYER "" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(cairn_${name} STATIC ${sources})
  cairn_join_sources(cairn_${name})
  target_include_directories(cairn_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/cairn>)
  target_link_libraries(cairn_${name}
    PUBLIC ${LAYER_PUBLIC}
    PRIVATE $<BUILD_INTERFACE:cairn_options> fmt::fmt OpenMP::OpenMP_CXX ${LAYER_PRIVATE})
  target_link_libraries(cairn_cairn INTERFACE cairn_${name})
  cairn_export(${name})
endfunction()
