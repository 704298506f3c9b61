#pragma once

#include <string_view>

/// The files in assets/, embedded by assets.cmake. Each script is bundled with the modules that it imports.
namespace profilt::assets {

extern const std::string_view index_html;
extern const std::string_view index_css;
extern const std::string_view index_js;
extern const std::string_view source_html;
extern const std::string_view source_css;
extern const std::string_view source_js;
extern const std::string_view report_css;

}  // namespace profilt::assets
