# Embeds the files of assets/ as the strings that assets.h declares. A page opened from file:// cannot import modules,
# so each script is bundled with those that it imports.
find_program(PROFILT_ESBUILD esbuild)
if(NOT PROFILT_ESBUILD)
  message(FATAL_ERROR "The command needs esbuild, which scripts/setup installs. "
                      "The library alone does not: -DPROFILT_COMMAND=OFF")
endif()

set(assets ${CMAKE_CURRENT_LIST_DIR}/assets)
file(GLOB asset_files CONFIGURE_DEPENDS ${assets}/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset_files})

set(embedded "#include \"views/html/assets.h\"\n")
foreach(asset index.html index.css index.js source.html source.css source.js report.css)
  if(asset MATCHES "\\.js$")
    execute_process(COMMAND ${PROFILT_ESBUILD} ${asset} --bundle --format=esm --charset=utf8 --log-level=warning
      WORKING_DIRECTORY ${assets} OUTPUT_VARIABLE asset_text COMMAND_ERROR_IS_FATAL ANY)
  else()
    file(READ ${assets}/${asset} asset_text)
  endif()
  string(MAKE_C_IDENTIFIER ${asset} asset_name)
  string(APPEND embedded "const std::string_view profilt::assets::${asset_name} = R\"asset(${asset_text})asset\";\n")
endforeach()
file(CONFIGURE OUTPUT report_assets.cpp CONTENT "@embedded@" @ONLY)
target_sources(profilt_commands PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/report_assets.cpp)
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/report_assets.cpp PROPERTY COMPILE_OPTIONS -Wno-overlength-strings)
