# static/profilt: the command's own objects, linked again with nothing but static libraries.
set(PROFILT_STATIC_DIR ${PROJECT_SOURCE_DIR}/build-tools/static
    CACHE PATH "Static libraries that the system lacks, as scripts/static-libraries builds them")
find_library(PROFILT_STATIC_SIMDJSON libsimdjson.a HINTS ${PROFILT_STATIC_DIR})
if(NOT PROFILT_STATIC_SIMDJSON)
  message(FATAL_ERROR "PROFILT_STATIC needs static libraries. On Debian, scripts/package builds them and the command.")
endif()

set(modules simdjson fmt re2 cpp-httplib zlib)
set(archives $<TARGET_FILE:profilt_commands> $<TARGET_FILE:profilt>)
if(PROFILT_ISAL_FOUND)
  list(APPEND modules libisal)
endif()
if(PROFILT_ELFUTILS_FOUND)
  list(APPEND modules libdw liblzma)
endif()
if(PROFILT_LIBIBERTY_FOUND)
  list(APPEND archives ${PROFILT_iberty_LIBRARY})
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(PROFILT_ALL REQUIRED QUIET ${modules})

add_executable(profilt_static $<TARGET_OBJECTS:profilt_main>)
add_dependencies(profilt_static profilt_main)
target_link_directories(profilt_static PRIVATE ${PROFILT_STATIC_DIR})
target_link_libraries(profilt_static PRIVATE -static -Wl,--start-group ${archives} ${PROFILT_ALL_STATIC_LDFLAGS}
  -Wl,--end-group)
set_target_properties(profilt_static PROPERTIES OUTPUT_NAME profilt LINKER_LANGUAGE CXX
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/static)
