find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(simdjson REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(fmt REQUIRED)
include(packages.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS
  os/*.cpp stream/*.cpp json/*.cpp demangle/*.cpp format/*.cpp symbols/*.cpp passes/*.cpp rewrite/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/symbols/elf/[^/]*$")
add_library(profilt STATIC ${library_sources})
add_library(profilt::profilt ALIAS profilt)
set_target_properties(profilt PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden)
target_compile_features(profilt PUBLIC cxx_std_20)
target_precompile_headers(profilt PRIVATE precompiled.h)
target_include_directories(profilt PRIVATE .
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(profilt PRIVATE Threads::Threads ZLIB::ZLIB simdjson::simdjson httplib::httplib fmt::fmt re2::re2
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# Links the libraries if all are found. Only `source` learns of it, as PROFILT_HAVE_<name>, so that no other
# file can depend on the choice.
function(optional_dependency name source header)
  if(NOT PROFILT_WITH_${name})
    return()
  endif()
  find_path(PROFILT_${name}_INCLUDE ${header})
  set(found ${PROFILT_${name}_INCLUDE})
  foreach(library ${ARGN})
    find_library(PROFILT_${library}_LIBRARY ${library})
    list(APPEND found ${PROFILT_${library}_LIBRARY})
  endforeach()
  if(found MATCHES NOTFOUND)
    message(STATUS "Building without ${name}: not found")
    return()
  endif()
  list(POP_FRONT found include)
  target_include_directories(profilt SYSTEM PRIVATE ${include})
  target_link_libraries(profilt PRIVATE ${found})
  set_property(SOURCE ${source} APPEND PROPERTY COMPILE_DEFINITIONS PROFILT_HAVE_${name})
  set(PROFILT_${name}_FOUND TRUE PARENT_SCOPE)
endfunction()

optional_dependency(ISAL stream/isal.cpp isa-l/igzip_lib.h isal)
optional_dependency(ELFUTILS symbols/elf.cpp elfutils/libdw.h dw elf lzma)
if(PROFILT_ELFUTILS_FOUND)
  file(GLOB elf_sources CONFIGURE_DEPENDS symbols/elf/*.cpp)
  target_sources(profilt PRIVATE ${elf_sources})
endif()
optional_dependency(LIBIBERTY demangle/native/libiberty.cpp libiberty/demangle.h iberty)

if(PROFILT_COMMAND)
  find_package(CLI11 REQUIRED)
  find_path(PROFILT_PROTOZERO_INCLUDE protozero/pbf_writer.hpp REQUIRED)

  # What only the command needs; a library of its own so that tests can link it.
  file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS model/*.cpp views/*.cpp cli/*.cpp)
  list(FILTER command_sources EXCLUDE REGEX "cli/main.cpp$")
  add_library(profilt_commands STATIC ${command_sources})
  target_precompile_headers(profilt_commands PRIVATE precompiled.h)
  target_include_directories(profilt_commands PUBLIC .)
  target_include_directories(profilt_commands SYSTEM PRIVATE ${PROFILT_PROTOZERO_INCLUDE})
  target_link_libraries(profilt_commands PUBLIC profilt nlohmann_json::nlohmann_json fmt::fmt PRIVATE CLI11::CLI11)
  set_property(SOURCE cli/version.cpp cli/options/manual.cpp PROPERTY COMPILE_DEFINITIONS
    PROFILT_VERSION="${PROJECT_VERSION}")
  # CLI11 takes twice as long to optimise fully, and runs once.
  set_source_files_properties(cli/options/parser.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
  include(views/html/assets.cmake)

  add_executable(profilt_main cli/main.cpp)
  target_link_libraries(profilt_main PRIVATE profilt_commands)
  set_target_properties(profilt_main PROPERTIES OUTPUT_NAME profilt RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
