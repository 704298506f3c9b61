// A frame is a class, a method, and then perhaps a descriptor, a source position and a mark such as "_[j]":
//
//     Lpkg/Class;method(I)V                  perf's agent
//     Lpkg/Class;::method(I)V(A.java:3)_[j]  perf-map-agent, which may drop the L and ';', and chain frames
//     pkg/Class.method(I)V_[j]               async-profiler

#include "demangle/characters.h"
#include "demangle/jvm/jvm_types.h"
#include "demangle/languages.h"
#include "json/spelling.h"

namespace profilt {
namespace jvm {
namespace {

/// The first parts of the platforms' own packages, and of most others.
constexpr std::string_view kPlatformRoots = " java javax jdk sun scala kotlin ";
constexpr std::string_view kDomainRoots = " com org io net ";

/// The types of file that are found in a tree of packages.
constexpr std::string_view kExtensions =
    " java class kt kts scala groovy clj jar aj tasty c cc cpp cxx h hpp m mm s o a so cs go rs py pyc rb "
    "lean olean js mjs jsx ts tsx php swift dart sh html htm css md txt xml xsd dtd fxml json yaml yml toml "
    "properties proto sql csv log conf template ftl vm jsp png gif jpg svg pdf dat bin gz zip bak orig ";

/// Those of them that are also common methods, and that the platforms' own trees do not hold.
constexpr std::string_view kMethodsToo = " log zip ";

bool is_listed(std::string_view word, std::string_view list) {
  return contains(list, " " + std::string(word) + " ");
}

struct Frame {
  std::string_view owner;
  std::string_view method;
  bool wrapped = false;  ///< The class is written "Lname;".
  bool colons = false;   ///< "::" precedes the method.
};

std::string_view take_method(std::string_view& text) {
  for (const std::string_view special : {"<init>", "<clinit>"}) {
    if (consume(text, special)) return special;
  }
  return take(text, method_name_size(text));
}

/// Whether `text` starts with a descriptor's parameters and the first letter of its return type.
bool looks_like_descriptor(std::string_view text) {
  if (!consume(text, "(")) return false;
  take(text, text.find_first_of("() \n"));
  return consume(text, ")") && is_one_of(peek(text), "BCDFIJSZVL[");
}

std::optional<Frame> take_frame(std::string_view& text) {
  Frame frame;
  frame.owner = take(text, class_name_size(text));
  if (frame.owner.empty()) return std::nullopt;

  frame.wrapped = frame.owner.size() > 1 && frame.owner.front() == 'L' && consume(text, ";");
  frame.colons = consume(text, "::");
  if (frame.wrapped) {
    frame.owner.remove_prefix(1);
    // Other languages than Java allow spaces and more in a method's name. A descriptor shows where it ends.
    const size_t size = text.find_first_of("(.;[/<>:\n");
    const bool delimited =
        size != std::string_view::npos && peek(text) != ' ' && looks_like_descriptor(text.substr(size));
    frame.method = delimited ? take(text, size) : take_method(text);
  } else if (frame.colons || (text.starts_with(".<") && consume(text, "."))) {
    frame.method = take_method(text);
  } else {
    const size_t dot = frame.owner.rfind('.');
    if (dot == std::string_view::npos) return std::nullopt;
    frame.method = frame.owner.substr(dot + 1);
    frame.owner = frame.owner.substr(0, dot);
    if (method_name_size(frame.method) != frame.method.size()) return std::nullopt;
  }
  if (frame.method.empty()) return std::nullopt;
  return frame;
}

/// "(File.java:12)", or nothing.
std::string_view take_source_position(std::string_view& text) {
  std::string_view rest = text;
  if (!consume(rest, "(") || take(rest, class_name_size(rest)).empty() || !consume(rest, ":")) return {};
  consume(rest, "-");
  if (take_while(rest, is_digit).empty() || !consume(rest, ")")) return {};
  return take(text, text.size() - rest.size());
}

/// Removes the address or number after a class that the JVM made, as in "LambdaForm$MH.0x00007f3a10004400".
bool strip_hidden_class_id(std::string_view& name) {
  const size_t separator = name.find_last_of("./+");
  if (separator == std::string_view::npos) return false;
  std::string_view id = name.substr(separator + 1);
  const bool is_id = consume(id, "0x") ? id.size() >= 8 && consists_of(id, is_hex_digit)
                                       : contains(name, "$") && id.size() >= 5 && consists_of(id, is_digit);
  if (is_id) name = name.substr(0, separator);
  return is_id;
}

/// Whether a frame with no descriptor or mark is surely a method, and not a path such as "src/Main.java".
bool is_surely_method(const Frame& frame) {
  if (frame.wrapped) return frame.colons;
  const size_t slash = frame.owner.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_/");
  if (slash == 0 || slash == std::string_view::npos || frame.owner[slash - 1] != '/') return false;
  std::string_view simple_name = frame.owner.substr(slash);
  const bool is_hidden = strip_hidden_class_id(simple_name);
  if (!is_upper(simple_name.front())) return false;
  if (simple_name.find_first_of("./") != std::string_view::npos && !contains(simple_name, "$$Lambda"))
    return false;
  if (frame.colons || frame.method.front() == '<') return true;

  if (is_upper(frame.method.front()) || is_digit(frame.method.front())) return false;

  const std::string_view root = frame.owner.substr(0, frame.owner.find('/'));
  const bool is_platform = is_listed(root, kPlatformRoots);
  if (!is_platform && !is_hidden && !is_listed(root, kDomainRoots)) return false;
  if (!is_listed(frame.method, kExtensions)) return true;
  return is_listed(frame.method, kMethodsToo) &&
         (is_platform || is_hidden || contains(simple_name, "$") || simple_name.ends_with("Logger"));
}

/// Appends the parameters, and puts the return type at `start` if it is wanted.
bool append_descriptor(std::string_view& text, bool return_type, size_t start, std::string& out) {
  if (!consume(text, "(") || !append_parameters(text, out) || !consume(text, ")")) return false;
  const size_t end = out.size();
  if (consume(text, "V")) {
    out += "void";
  } else if (!append_type(text, out)) {
    return false;
  }
  if (!return_type) {
    out.resize(end);
    return true;
  }
  out += ' ';
  std::rotate(out.data() + start, out.data() + end, out.data() + out.size());
  return true;
}

enum class Found { nothing, doubtful, method };

/// Removes one frame from `text` and appends its readable form.
Found append_frame(std::string_view& text, bool return_type, std::string& out) {
  const size_t start = out.size();
  const auto frame = take_frame(text);
  if (!frame || !append_name(frame->owner, out)) return Found::nothing;
  if (frame->method.front() != '<') out += '.';
  if (!append_name(frame->method, out)) return Found::nothing;

  const bool described = looks_like_descriptor(text);
  if (described && !append_descriptor(text, return_type, start, out)) return Found::nothing;
  const std::string_view position = take_source_position(text);
  if (!append_name(position, out)) return Found::nothing;

  // The method's name has already taken the '_' of a mark that follows it directly.
  if (text.starts_with("_[")) out += take(text, 1);
  const bool marked =
      out.back() == '_' && peek(text) == '[' && is_one_of(peek(text, 1), "ji01") && peek(text, 2) == ']';
  if (marked) out += take(text, 3);

  if (is_identifier_char(peek(text)) || is_one_of(peek(text), "(/")) return Found::nothing;
  const bool has_mangled_class = frame->wrapped || contains(frame->owner, "/");
  return described || (marked && has_mangled_class) || is_surely_method(*frame) ? Found::method
                                                                                : Found::doubtful;
}

bool append_chain(std::string_view text, bool return_types, std::string& out) {
  bool found_method = false;
  while (true) {
    const size_t start = out.size();
    const std::string_view frame = text;
    const Found found = append_frame(text, return_types, out);
    if (found == Found::nothing) return false;
    if (found == Found::doubtful) out.replace(start, out.size(), frame.substr(0, frame.size() - text.size()));
    found_method = found_method || found == Found::method;
    if (text.empty()) return found_method && json::is_utf8(std::string_view(out).substr(start));

    const size_t separator = text.starts_with(" in ") ? 4
                             : text.starts_with("->") ? 2
                             : text.starts_with(';')  ? 1
                                                      : 0;
    if (separator == 0 || !json::is_utf8(std::string_view(out).substr(start))) return false;
    out += take(text, separator);
  }
}

}  // namespace
}  // namespace jvm

bool append_jvm(std::string_view symbol, const DemangleOptions& options, std::string& out) {
  if (consume(symbol, "Java_") || consume(symbol, "_Java_")) return append_jni(symbol, out);

  // Most strings are turned away here: every form has a package, an "Lname;" or a descriptor.
  const bool may_be_described = is_one_of(symbol.back(), "BCDFIJSZV;|])");
  if (!may_be_described && !contains(symbol, "/") && (symbol.front() != 'L' || !contains(symbol, ";")))
    return false;
  return jvm::append_chain(symbol, options.return_types, out);
}

size_t append_leading_jvm(std::string_view text, const DemangleOptions& options, std::string& out) {
  std::string_view rest = text;
  return jvm::append_frame(rest, options.return_types, out) == jvm::Found::method ? text.size() - rest.size()
                                                                                  : 0;
}

}  // namespace profilt
