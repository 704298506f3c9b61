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

  # What only the command needs; a library of its own so that tests can link it.
  file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS model/*.cpp views/*.cpp cli/*.cpp)
  list(FILTER command_sources EXCLUDE REGEX "cli/(main|http_loader).cpp$")
  add_library(profilt_commands STATIC ${command_sources})
  target_precompile_headers(profilt_commands PRIVATE precompiled.h)
  target_include_directories(profilt_commands PUBLIC .)
  target_link_libraries(profilt_commands PUBLIC profilt nlohmann_json::nlohmann_json fmt::fmt PRIVATE CLI11::CLI11)
  target_compile_definitions(profilt_commands PRIVATE PROFILT_VERSION="${PROJECT_VERSION}")
  # CLI11 takes twice as long to optimise fully, and runs once.
  set_source_files_properties(cli/options/parser.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
  include(views/html/assets.cmake)

  add_executable(profilt_main cli/main.cpp)
  target_link_libraries(profilt_main PRIVATE profilt_commands)
  set_target_properties(profilt_main PROPERTIES OUTPUT_NAME profilt RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

  # With a shared cpp-httplib, the command loads it on first use; os/http.h says why.
  if(PROFILT_httplib_FOUND AND CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT PROFILT_SANITIZE)
    add_library(profilt_http MODULE os/http.cpp)
    target_include_directories(profilt_http PRIVATE .)
    target_link_libraries(profilt_http PRIVATE httplib::httplib)
    add_dependencies(profilt_main profilt_http)
    target_sources(profilt_main PRIVATE cli/http_loader.cpp)
    target_link_libraries(profilt_main PRIVATE ${CMAKE_DL_LIBS})
    target_link_options(profilt_main PRIVATE LINKER:--as-needed)
    file(RELATIVE_PATH to_modules ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/profilt)
    set_target_properties(profilt_main PROPERTIES BUILD_RPATH ${CMAKE_CURRENT_BINARY_DIR}
                                                  INSTALL_RPATH $ORIGIN/${to_modules})
  endif()
endif()
