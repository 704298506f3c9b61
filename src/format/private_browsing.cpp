#include "format/private_browsing.h"

#include <algorithm>

#include "format/pointers.h"
#include "json/spelling.h"

namespace profilt {
namespace {

/// As JavaScript takes it.
bool is_true(std::string_view json) { return !is_one_of(json, {"", "false", "null", "0", R"("")"}); }

bool is_private(json::Value object) { return is_true(object["isPrivateBrowsing"].json()); }

}  // namespace

PrivateBrowsing::PrivateBrowsing(const Document& document) {
  find_windows(document.root());
  for (const auto& [type, field] : marker_fields(document.meta())) {
    if (field["containsPII"].json().find("private-browsing") != std::string::npos)
      flags_.insert(field["key"].string());
  }
}

void PrivateBrowsing::find_windows(json::Value process) {
  for (const json::Value page : process["pages"].children()) {
    if (is_private(page)) windows_.insert(page["innerWindowID"].number().value_or(0));
  }
  windows_.erase(0);
  for (const json::Value child : process["processes"].children()) find_windows(child);
}

bool PrivateBrowsing::owns(const Thread& thread) { return is_private(thread.object); }

bool PrivateBrowsing::owns(std::span<const json::Child> payload) const {
  const double window = has_windows() ? json::to_number(json::find_member(payload, "innerWindowID")) : 0;
  return (window > 0 && windows_.contains(window)) ||
         std::ranges::any_of(
             flags_, [&](const std::string& key) { return is_true(json::find_member(payload, key)); });
}

RowMask PrivateBrowsing::frames_in(StackTables& tables) const {
  RowMask marked;
  for (const double window : tables.frames.numbers(column::kInnerWindowId))
    marked.push_back(window > 0 && windows_.contains(window));
  return marked;
}

void PrivateBrowsing::drop_pages(Plan& plan) const {
  if (!has_windows()) return;
  std::vector<json::Value> pages = plan.root["pages"].children();
  std::erase_if(pages, is_private);
  plan.changes["pages"] = [pages] {
    return json::array_of([pages, next = std::size_t{0}]() mutable {
      return next < pages.size() ? pages[next++].open() : nullptr;
    });
  };
}

}  // namespace profilt
