set(check_includes -P ${CMAKE_CURRENT_LIST_DIR}/check_includes.cmake)
add_test(NAME architecture.includes_point_one_way
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} ${check_includes})

set(wrong_tree ${CMAKE_CURRENT_BINARY_DIR}/wrong_tree)
file(WRITE ${wrong_tree}/src/solver/method.hpp "#include \"body/material.hpp\"\n")
add_test(NAME architecture.a_wrong_include_is_caught
  COMMAND ${CMAKE_COMMAND} -DROOT=${wrong_tree} ${check_includes})
set_tests_properties(architecture.a_wrong_include_is_caught PROPERTIES
  PASS_REGULAR_EXPRESSION "src/solver/method.hpp may not include body/material.hpp")
