cmake_minimum_required(VERSION 3.25)
project(Oscillator LANGUAGES CXX)

find_package(Cairn 0.1 REQUIRED)
add_executable(oscillator oscillator.cpp)
target_link_libraries(oscillator PRIVATE Cairn::cairn)
add_executable(interface interface.cpp)
target_link_libraries(interface PRIVATE Cairn::cairn)
