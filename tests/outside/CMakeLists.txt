# A user's project, built against an installed Tacheo by ./dev package.
cmake_minimum_required(VERSION 4.4)
project(outside CXX)
find_package(tacheo REQUIRED)
add_executable(outside main.cpp)
target_link_libraries(outside PRIVATE tacheo::tacheo)
