#pragma once

// Makes a JSON text out of parts of others. Nothing is printed or read before it is wanted.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "json/outline.h"
#include "stream/source.h"

namespace profilt::json {

/// Is called when the text is reached.
using LazyText = std::function<SourcePtr()>;

LazyText fixed_text(std::string json);

/// Replaces the bytes from `begin` up to `end` with `text`.
struct Patch {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  LazyText text;
};
using Patches = std::vector<Patch>;

/// `text` from `begin` up to `end`, with `patches`, which are in order and do not overlap.
SourcePtr patched(const Seekable& text, std::uint64_t begin, std::uint64_t end, Patches patches);

/// What becomes of an object's members, by key. An empty LazyText removes one. Keys that it lacks are added
/// last.
using Changes = std::map<std::string, LazyText, std::less<>>;

/// `object` with `changes`. All else keeps its bytes. One that does not exist counts as empty.
SourcePtr changed(Value object, const Changes& changes);

/// An array of what `next` returns, until that is null. It is spaced as `model` is, if that has elements.
SourcePtr array_of(std::function<SourcePtr()> next, Value model = {});

/// An array of what `append` adds, each element followed by a comma, until it returns false.
SourcePtr generated_array(std::function<bool(std::string& out)> append);

/// The parts, one after the other.
SourcePtr sequence(std::vector<LazyText> parts);

/// `json` without the white space between its tokens.
SourcePtr without_spacing(SourcePtr json);

}  // namespace profilt::json
