# For CMAKE_PROJECT_INCLUDE: compiles several sources at a time, since most of a file's time goes on its headers.
set(PROFILT_UNITED "profilt;profilt_commands;profilt_tests" CACHE STRING "The targets that are compiled so")
function(unite_sources)
  foreach(target ${PROFILT_UNITED})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "^${PROJECT_SOURCE_DIR}/(src|test)/.*cpp$")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
    execute_process(COMMAND ${PROJECT_SOURCE_DIR}/.ci/batches.py ${sources} OUTPUT_VARIABLE batches
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    string(REPLACE "\n" ";" batches "${batches}")
    foreach(source batch IN ZIP_LISTS sources batches)
      set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY UNITY_GROUP ${batch})
    endforeach()
  endforeach()
  # It must be the first to include Catch2.
  set_property(SOURCE ${PROJECT_SOURCE_DIR}/test/support/main.cpp TARGET_DIRECTORY profilt_tests
               PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
cmake_language(DEFER CALL unite_sources)
