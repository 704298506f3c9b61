#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "demangle/lean/lean_origin.h"
#include "format/document.h"
#include "model/model.h"
#include "passes/scrub/text_scrubber.h"
#include "symbols/lean/lean_sources.h"

namespace profilt {

/// A line's number as a table has it; 0 if that is none.
inline std::uint32_t line_of(double cell) {
  return cell > 0 && cell <= UINT32_MAX ? static_cast<std::uint32_t>(cell) : 0;
}

/// Says which declaration a Lean function counts for, and where that is. The sources tell if they still
/// belong to the recording; otherwise the places that the profile holds do.
class LeanDeclarations {
 public:
  /// `sources` may be null, and the arguments must outlive this. Unless `names_all`, only sites are sure to
  /// be described. If the profile has been scrubbed, `scrubber` does the same to what this adds.
  LeanDeclarations(const Document& document, lean::Sources* sources, bool names_all, TextScrubber* scrubber)
      : document_(document), sources_(sources), names_all_(names_all), scrubber_(scrubber) {}

  /// `function` has what the profile says of its place and its site.
  void describe(Model::Function& function, std::string_view symbol);

 private:
  struct Held {
    lean::DeclaredName name;
    std::string package;
    Model::Place place;
  };

  [[nodiscard]] std::string scrubbed(std::string text, TextKind kind = TextKind::kFile) const;
  [[nodiscard]] std::string exported_as(std::string_view symbol) const;
  void read_held_places();
  void hold(std::string_view symbol, const Model::Place& place);
  Model::Place held_site(const lean::Origin& origin);
  std::string held_declaration(const Model::Function& function);

  const Document& document_;
  lean::Sources* sources_;
  bool names_all_;
  TextScrubber* scrubber_;
  bool holds_places_ = false;  // Whether one has been met.
  bool has_read_ = false;
  std::multimap<std::string, Held> held_by_name_;
  std::map<std::pair<std::string, std::uint32_t>, std::string> held_by_place_;
};

}  // namespace profilt
