#pragma once

#include <string_view>

/// The files in assets/, embedded by assets.cmake.
namespace profilt::assets {

extern const std::string_view index_html;
extern const std::string_view source_html;
extern const std::string_view report_css;
extern const std::string_view index_js;

}  // namespace profilt::assets
