# A project that uses profilt: an installed one, or with -DPROFILT_GIT=URL one that it fetches.
cmake_minimum_required(VERSION 3.20)
project(consumer CXX)

if(PROFILT_GIT)
  include(FetchContent)
  FetchContent_Declare(profilt GIT_REPOSITORY ${PROFILT_GIT} GIT_TAG main)
  FetchContent_MakeAvailable(profilt)
else()
  find_package(profilt REQUIRED)
endif()

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE profilt::profilt)

add_executable(released_program ../released/program.cpp)
target_link_libraries(released_program PRIVATE profilt::profilt)
