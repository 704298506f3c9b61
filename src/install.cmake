# What `cmake --install` and CPack put in place.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/profilt)
install(TARGETS profilt EXPORT profilt-targets)
install(DIRECTORY include/profilt TYPE INCLUDE)
install(EXPORT profilt-targets NAMESPACE profilt:: DESTINATION ${package_dir})
write_basic_package_version_file(profilt-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES src/profilt-config.cmake src/packages.cmake ${PROJECT_BINARY_DIR}/profilt-config-version.cmake
        DESTINATION ${package_dir})

if(NOT PROFILT_COMMAND)
  return()
endif()
set_target_properties(profilt_main PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS profilt_main)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# The command writes its own manual and completions, so they cannot drift from its options.
function(install_generated what name directory)
  set(file ${PROJECT_BINARY_DIR}/generated/${name})
  install(CODE "
    file(MAKE_DIRECTORY \"${PROJECT_BINARY_DIR}/generated\")
    execute_process(COMMAND \"$<TARGET_FILE:profilt_main>\" --generate ${what} OUTPUT_FILE \"${file}\"
                    COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${directory})
endfunction()

install_generated(man profilt.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_generated(bash profilt ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install_generated(fish profilt.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install_generated(zsh _profilt ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)

set(CPACK_GENERATOR TGZ)
if(EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
  # Debian's zsh looks for packages' completions only here.
  install_generated(zsh _profilt ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
endif()
set(CPACK_PACKAGE_CONTACT "profilt maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Resolves the addresses and demangles the names in profiles; cuts, cleans, merges and compares them.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Only programs that link the static library need these.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "libsimdjson-dev, zlib1g-dev, libcpp-httplib-dev, libfmt-dev, libre2-dev, libisal-dev, libdw-dev, liblzma-dev, libiberty-dev, pkg-config")
include(CPack)
