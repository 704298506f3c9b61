#include "passes/scrub/member_scrubber.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "format/recorded.h"
#include "json/elements.h"
#include "json/spelling.h"

namespace profilt {
namespace {

using enum Holds;

const KnownMember& unknown_member() {
  static const KnownMember unknown;
  return unknown;
}

/// The passes look into these only if they are objects.
bool is_one_object(const KnownMember& member) { return is_one_of(member.key, {"meta", "shared", "markers"}); }

/// SpiderMonkey names its collector's figures and phases anew in each release, but from the same words.
bool is_collectors_key(const std::string& key) {
  static const RE2 words(
      R"((?i)(?:[_.]*(?:\d+ms|activations?|added|all|alloc(?:ated|ation)?|amount|and|any|arenas?|atoms?|)"
      R"(background|barrier|begin|bigints|breakpoint|buffer(?:ed)?|bytes|cache|callback|cancel|capacity|cc|ccw|)"
      R"(cells?|check|chunk|clear|code|collect(?:ed)?|compact|compartment|compilation|compression|cur|data|)"
      R"(debugger|decommit|deduplicated|delayed|destroy|discard|embedding|end|entries|evict|faults?|)"
      R"(finaliz(?:ation|e)|find|for|fp|free|gc|generic|gray|group|hash|heap|ids?|incoming|inner|ion|jit|join|)"
      R"(lazy|major|malloc(?:ed)?|map|mark|max|minor|misc|mmu|move|new|number|nursery|obj(?:ect)?|overflow|page|)"
      R"(parallel|pause|phase|post|pre|prepare|pretenure|purge|rate|ref|regexp|relazify|removed|root|runtime|scc|)"
      R"(scope|script|shape|size|slice|slot|stack|start|store|str(?:ing)?|sweep|table|task|tenured?|thread|)"
      R"(threshold|time(?:stamp)?|to|total|trace|trigger|type|unique|unmark|update|us|used|value|view|wait|wasm|)"
      R"(weak|whole|wrapper|zone)s?)+)",
      RE2::Latin1);
  return RE2::FullMatch(key, words);
}

}  // namespace

/// One JSON text. It can pause anywhere, since that may be a whole profile.
class MemberScrubber::Walk {
 public:
  enum class Of : std::uint8_t { kProfile, kPayload, kKeptPayload };

  Walk(MemberScrubber& scrubber, json::Tokens tokens, const KnownMember& root, Of what)
      : scrubber_(scrubber),
        tokens_(std::move(tokens)),
        what_(what),
        keeps_text_(what == Of::kKeptPayload || !scrubber.texts_.options().scrub) {
    open_.reserve(kUsualDepth);
    open_.push_back({&root});  // As if the text were an element.
  }

  /// Returns whether there is more.
  bool append_some(std::string& out) {
    constexpr std::size_t kPiece = 16 << 10;
    for (const std::size_t start = out.size(); out.size() - start < kPiece;) {
      if (copies_payloads_) {
        out += tokens_.part_of_value();
        copies_payloads_ = tokens_.is_within_value();
      } else if (open_.back().is_object) {
        next_member(out);
      } else if (tokens_.copy_scalars(out)) {
        if (tokens_.peek() == 0) return false;
        next_element(out);
      }
    }
    return true;
  }

 private:
  static constexpr std::size_t kUsualDepth = 8;

  struct Open {
    const KnownMember* known;
    bool is_object = false;
    bool is_empty = true;
    int numbered_keys = 0;
  };

  void next_element(std::string& out) {
    if (tokens_.peek() == ']') return close(out);
    if (!append_value(*open_.back().known, out)) out += "null";
  }

  void close(std::string& out) {
    out += tokens_.take();
    if (open_.size() > 1) open_.pop_back();
  }

  void next_member(std::string& out) {
    if (tokens_.peek() == ',') tokens_.take();
    if (tokens_.peek() == '}') return close(out);
    const std::size_t start = out.size();
    const std::size_t owner = open_.size() - 1;
    if (!open_[owner].is_empty) out += ',';
    const KnownMember* const known = append_key(out);
    if (known == nullptr) tokens_.value(0);
    if (known != nullptr && append_value(*known, out)) {
      open_[owner].is_empty = false;
    } else {
      out.resize(start);
      note_removal();
    }
  }

  /// Returns what is known of the value, or null if the member is to go.
  const KnownMember* append_key(std::string& out) {
    static const KnownMember numbers{.has_more_numbers = true};
    const std::size_t start = out.size();
    if (tokens_.peek() != '"') throw ChangedInput();
    const std::string_view literal = tokens_.value();
    out.append(literal).push_back(':');
    key_.assign(literal.substr(1, literal.size() - 2));
    if (key_.find('\\') != std::string::npos) key_ = json::unquote_lossy(literal);
    tokens_.take();
    const char first = tokens_.peek();
    const auto respell = [&](std::string_view key) {
      out.resize(start);
      json::append_quoted(out, key);
      out += ':';
    };

    Open& owner = open_.back();
    const KnownMember* known = owner.known->find(key_);
    if (known != nullptr && is_private(*known, first)) return nullptr;
    if (known != nullptr && what_ == Of::kProfile) return known;
    if (known == nullptr && keeps_text_) known = &unknown_member();
    if (known == nullptr && owner.known->has_more_numbers && first != '"' && is_collectors_key(key_))
      known = &numbers;
    if (known != nullptr) {
      if (scrubber_.scrub_key(key_)) respell(key_);
      return known;
    }
    if (what_ == Of::kProfile || first == '"' || first == '[' || first == '{' || first == 'n') return nullptr;
    const std::string numbered = fmt::format("<key {}>", ++owner.numbered_keys);
    if (numbered != key_) note_removal();
    respell(numbered);
    return &unknown_member();
  }

  /// A field that holds text, or its index, says instead that it was removed.
  [[nodiscard]] bool is_private(const KnownMember& known, char first) const {
    return known.holds == kPrivate && !keeps_text_ &&
           (what_ == Of::kProfile || (first != '"' && !known.is_string_index));
  }

  /// Returns false, having appended nothing, for text that is to go. Only begins an object or an array.
  bool append_value(const KnownMember& known, std::string& out) {
    const char first = tokens_.peek();
    if (first == '"') return append_text(known, out);
    if (first == '[' && known.holds == kPayloads) {
      copies_payloads_ = true;
    } else if (first == '[' || first == '{') {
      out += tokens_.take();
      open_.push_back({first == '[' && is_one_object(known) ? &unknown_member() : &known, first == '{'});
    } else {
      out += tokens_.value();
    }
    return true;
  }

  bool append_text(const KnownMember& known, std::string& out) {
    const std::string_view literal = tokens_.value();
    if (known.holds == kStrings) {
      out += literal;
      return true;
    }
    const std::string text = json::unquote_lossy(literal);
    const std::optional<std::string> kept =
        what_ == Of::kProfile ? scrubber_.text_of(known, text, keeps_text_)
                              : scrubber_.field_text(known, text, what_ == Of::kKeptPayload);
    if (kept == text) {
      out += literal;
    } else if (kept) {
      json::append_quoted(out, *kept);
    } else {
      note_removal();
    }
    return kept.has_value();
  }

  void note_removal() {
    scrubber_.texts_.note(what_ == Of::kProfile ? Removed::kOther : Removed::kMarkerText);
  }

  MemberScrubber& scrubber_;
  json::Tokens tokens_;
  Of what_;
  bool keeps_text_;
  bool copies_payloads_ = false;
  std::vector<Open> open_;
  std::string key_;
};

// The libraries are written while groups are still being numbered, so they get their numbers now.
MemberScrubber::MemberScrubber(const Document& document, TextScrubber& texts)
    : texts_(texts), members_(known_members(document)), fields_(document) {
  for (const Library& library : libraries_of(document)) {
    for (const std::string& text : {library.name, library.path, library.debug_name, library.debug_path}) {
      const auto [entry, fresh] = libraries_.try_emplace(text, text);
      if (fresh) texts_.scrub(entry->second, TextKind::kFile);
    }
  }
}

bool MemberScrubber::scrub_key(std::string& key) {
  if (texts_.options().redacted.empty() && !may_mention_place(key)) return false;
  return !KnownFields::is_built_in(key) && texts_.scrub(key, TextKind::kKey);
}

std::string MemberScrubber::placeholders_of(const std::string& label) const {
  static const RE2 next(R"((?s)(.*?)(\{marker\.(?:name|category|start|end|duration|data\.([^{}?]+))\}|$))");
  static const RE2 punctuation(R"([\s\p{P}]*)");
  std::string kept;
  re2::StringPiece rest(label);
  for (std::string words, placeholder, key;
       !rest.empty() && RE2::Consume(&rest, next, &words, &placeholder, &key);) {
    const bool is_known = key.empty() || (fields_.has_key(key) && !may_mention_place(key));
    kept += RE2::FullMatch(words, punctuation) ? words : kept.empty() || placeholder.empty() ? "" : " ";
    if (is_known) kept += placeholder;
  }
  return kept;
}

std::optional<std::string> MemberScrubber::text_of(const KnownMember& member, std::string text,
                                                   bool keeps_text) {
  const bool scrubs = texts_.options().scrub;
  const auto scrubbed = [&](TextKind kind) {
    texts_.scrub(text, kind);
    return text;
  };
  const auto redacted = [&](std::string kept) {
    texts_.redact(kept);
    return kept;
  };
  if (member.fits_form(text)) return member.holds == kWords ? text : redacted(text);
  if (member.holds == kId && !member.is_string_index) return scrubbed(TextKind::kId);
  if (member.holds == kKey && !member.is_string_index) {
    scrub_key(text);
    return text;
  }
  if (const auto library = libraries_.find(text); member.holds == kLibrary && library != libraries_.end())
    return library->second;
  if (scrubs && !text.empty() && (member.holds == kUrl || member.holds == kPath)) {
    std::string alias = unnumbered(member.holds == kUrl ? Place::kUrl : Place::kDirectory, text);
    if (alias != text) texts_.note(member.holds == kUrl ? Removed::kUrls : Removed::kDirectories);
    return alias;
  }
  if (keeps_text || member.holds == kName) return scrubbed(TextKind::kFreeText);
  if (member.holds == kTemplate) return redacted(placeholders_of(text));
  return member.holds == kProse || text.empty() ? std::optional<std::string>("") : std::nullopt;
}

std::string MemberScrubber::field_text(const KnownMember& field, std::string text, bool is_kept) {
  if (text == kRemovedText && texts_.options().scrub) return text;
  std::optional<std::string> kept = text_of(field, std::move(text), is_kept || !texts_.options().scrub);
  if (!kept) texts_.note(Removed::kMarkerText);
  return kept ? std::move(*kept) : std::string(kRemovedText);
}

SourcePtr MemberScrubber::scrub_profile(SourcePtr json) {
  return generate(
      [walk = std::make_shared<Walk>(*this, json::Tokens(std::move(json)), members_, Walk::Of::kProfile)](
          std::string& out) { return walk->append_some(out); });
}

void MemberScrubber::scrub_payload(std::string& payload, const KnownMember& fields, bool is_kept) {
  std::string scrubbed;
  scrubbed.reserve(payload.size());
  Walk walk(*this, json::Tokens(payload), fields, is_kept ? Walk::Of::kKeptPayload : Walk::Of::kPayload);
  while (walk.append_some(scrubbed)) {
  }
  payload = std::move(scrubbed);
}

}  // namespace profilt
