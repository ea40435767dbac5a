set(check_includes -P ${CMAKE_CURRENT_LIST_DIR}/check_includes.cmake)
add_test(NAME architecture.includes_point_one_way
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} ${check_includes})
set_tests_properties(architecture.includes_point_one_way PROPERTIES LABELS quick)

set(wrong_tree ${CMAKE_CURRENT_BINARY_DIR}/wrong_tree)
file(WRITE ${wrong_tree}/src/solver/method.hpp "#include \"body/body.hpp\"\n")
add_test(NAME architecture.a_wrong_include_is_caught
  COMMAND ${CMAKE_COMMAND} -DROOT=${wrong_tree} ${check_includes})
set_tests_properties(architecture.a_wrong_include_is_caught PROPERTIES
  PASS_REGULAR_EXPRESSION "src/solver/method.hpp may not include body/body.hpp")

include(${CMAKE_CURRENT_LIST_DIR}/headers_alone.cmake)

# These sources have the same private name, in each kind of declaration. Joined, they would not build.
add_library(same_private_name OBJECT)
function(cairn_declare_privately file declaration)
  file(CONFIGURE OUTPUT private/${file}.cpp CONTENT "\nnamespace {\n${declaration}\n}  // namespace\n")
  target_sources(same_private_name PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/private/${file}.cpp)
endfunction()
cairn_declare_privately(alias "using limit = int;")
cairn_declare_privately(array "const int limit[2]{};")
cairn_declare_privately(class "struct limit final {};")
cairn_declare_privately(constant "constexpr int limit = 1;")
cairn_declare_privately(enumeration "enum class limit : char {};")
cairn_declare_privately(function "[[nodiscard]] int limit() { return 1; }")
cairn_declare_privately(template "template <class T>\nT limit(T value);")
cairn_join_sources(same_private_name)
set_target_properties(same_private_name PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
