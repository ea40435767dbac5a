# Compiler settings that every Cairn target shares.
add_library(cairn_options INTERFACE)
target_compile_options(cairn_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -fno-math-errno
  $<$<BOOL:${CAIRN_WARNINGS_AS_ERRORS}>:-Werror>
  $<$<NOT:$<BOOL:${CAIRN_PORTABLE}>>:-march=native>)

# cairn_layer(NAME [PUBLIC targets...] [PRIVATE targets...])
# Builds the sources of the folder NAME, under the current one, into the library cairn_NAME.
function(cairn_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 LAYER "" "" "PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(cairn_${name} STATIC ${sources})
  target_include_directories(cairn_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(cairn_${name}
    PUBLIC ${LAYER_PUBLIC}
    PRIVATE cairn_options fmt::fmt OpenMP::OpenMP_CXX ${LAYER_PRIVATE})
endfunction()
