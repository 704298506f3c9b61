#include "json/extract.h"

#include <simdjson.h>

#include <algorithm>
#include <utility>

#include "json/spelling.h"
#include "stream/bad_input.h"

namespace profilt::json {
namespace {

namespace ondemand = simdjson::ondemand;

/// Parses number columns, a piece at a time.
class NumberReader {
 public:
  void read(std::string& array, Numbers& numbers) {
    if (take_integers(array, numbers.values)) return;
    array.reserve(array.size() + simdjson::SIMDJSON_PADDING);
    try {
      ondemand::document document = parser_.iterate(array.data(), array.size(), array.capacity());
      for (ondemand::value element : document.get_array()) {
        if (element.type() != ondemand::json_type::array) {
          add(element, numbers);
          continue;
        }
        for (ondemand::value cell : element.get_array()) add(cell, numbers);
        numbers.row_ends.push_back(numbers.values.size());
      }
    } catch (const simdjson::simdjson_error& error) {
      if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
      throw BadInput(std::string("a table cannot be read: ") + error.what());
    }
  }

 private:
  /// Removes the leading indexes and nulls from `array`, and returns whether that was all. The scanner has
  /// checked them, so this is four times quicker than simdjson, and they are most of a profile.
  static bool take_integers(std::string& array, Values& values) {
    for (const char* start = &array[1];;) {
      if (*start == 'n' && start[4] == ',') {
        values.push_back(kNull);
        start += sizeof "null";
        continue;
      }
      std::uint32_t value = 0;
      const char* at = start;
      for (; *at >= '0' && *at <= '9'; ++at) value = 10 * value + static_cast<std::uint32_t>(*at - '0');
      if (at == start || at - start > 9 || (*at != ',' && *at != ']')) {
        array.erase(1, static_cast<std::size_t>(start - &array[1]));
        return false;
      }
      values.push_index(static_cast<std::int32_t>(value));
      if (*at == ']') return true;
      start = at + 1;
    }
  }

  static void add(ondemand::value& value, Numbers& numbers) {
    const ondemand::json_type type = value.type();
    if (type == ondemand::json_type::number) {
      numbers.values.push_back(value.get_double());
    } else if (type == ondemand::json_type::boolean) {
      numbers.values.push_back(value.get_bool().value() ? 1 : 0);
      numbers.boolean = true;
    } else {
      numbers.values.push_back(kNull);
    }
  }

  ondemand::parser parser_;
};

/// The text of a string of which only the start was kept: cut where no escape or character is split.
std::string shortened(std::string literal) {
  std::size_t size = 1;
  while (size + 8 < literal.size()) size += literal[size] != '\\' ? 1U : literal[size + 1] == 'u' ? 6U : 2U;
  while ((literal[size] & 0xc0) == 0x80) --size;
  literal.resize(size);
  return unquote_lossy(literal + '"') + "…";
}

class Extractor final : public Visitor {
 public:
  explicit Extractor(const Extraction& extraction) : extraction_(extraction) {}

  Node run(Source& source) {
    Scanner scanner(*this);
    // Small at first, for callers that stop early.
    const Buffer buffer(1 << 16);
    for (std::size_t size = 4 << 10; !stopped_; size = std::min(2 * size, buffer.span().size())) {
      chunk_offset_ += chunk_.size();
      chunk_ = {buffer.span().data(), source.read(buffer.span().first(size))};
      if (chunk_.empty()) {
        scanner.finish();
        break;
      }
      scanner.feed(chunk_);
      capture_until(chunk_offset_ + chunk_.size());
      if (capturing_ == Take::kNumbers) read_whole_numbers();
    }
    return std::move(root_);
  }

 private:
  struct Open {
    Take take;
    std::string path;
    Node node;
  };

  bool begin(std::string_view path, Kind kind, std::uint64_t offset) override {
    if (!open_.empty() && open_.back().take == Take::kStrings) {
      in_leaf_ = true;
      if (kind == Kind::kString) start_capture(Take::kScalar, offset);
      return false;
    }
    Take take = stopped_ ? Take::kStop : extraction_.choose(path, kind);
    stopped_ = take == Take::kStop;
    in_leaf_ = stopped_ || take == Take::kNothing;
    if (in_leaf_) return false;

    const bool container = kind == Kind::kObject || kind == Kind::kArray;
    const bool fits = take == Take::kScalar     ? !container
                      : take == Take::kChildren ? container
                                                : kind == Kind::kArray;
    if (!fits) take = Take::kPlace;
    open_.push_back(
        {take, std::string(path), {kind, offset, 0, std::string(path.substr(path.rfind('/') + 1))}});
    if (take == Take::kScalar || take == Take::kNumbers) start_capture(take, offset);
    return take == Take::kChildren || take == Take::kStrings;
  }

  void end(std::uint64_t offset) override {
    capture_until(offset);
    if (std::exchange(in_leaf_, false)) {
      if (!open_.empty() && open_.back().take == Take::kStrings) {
        open_.back().node.strings.push_back(capturing_ == Take::kScalar ? captured_string() : "");
      }
    } else {
      finish_node(offset);
    }
    capturing_ = Take::kNothing;
  }

  void finish_node(std::uint64_t offset) {
    Open done = std::move(open_.back());
    open_.pop_back();
    done.node.end = offset;
    if (done.take == Take::kScalar)
      done.node.text = done.node.kind == Kind::kString ? captured_string() : captured_;
    if (done.take == Take::kNumbers) numbers_.read(captured_, done.node.numbers);

    const bool keep = !extraction_.finished || extraction_.finished(done.path, done.node);
    if (open_.empty()) {
      root_ = std::move(done.node);
    } else if (keep) {
      open_.back().node.children.push_back(std::move(done.node));
    }
  }

  void start_capture(Take take, std::uint64_t offset) {
    capturing_ = take;
    captured_.clear();
    captured_until_ = offset;
    examined_ = 1;
    flat_ = true;
    cut_ = false;
  }

  void capture_until(std::uint64_t offset) {
    if (capturing_ == Take::kNothing || offset <= captured_until_) return;
    std::string_view bytes = chunk_.substr(captured_until_ - chunk_offset_, offset - captured_until_);
    captured_until_ = offset;
    if (capturing_ == Take::kScalar && captured_.size() + bytes.size() > kMaxString + 2) {
      bytes = bytes.substr(0, kMaxString + 2 - captured_.size());
      cut_ = true;
    }
    captured_ += bytes;
  }

  [[nodiscard]] std::string captured_string() const {
    return cut_ ? shortened(captured_) : unquote_lossy(captured_);
  }

  /// Keeps a long column's text from piling up. Only in a flat one is every comma known to end an element.
  void read_whole_numbers() {
    const std::string_view fresh = std::string_view(captured_).substr(examined_);
    for (const char nested : {'[', '{', '"'}) flat_ = flat_ && fresh.find(nested) == std::string_view::npos;
    examined_ = captured_.size();
    if (!flat_ || fresh.find(',') == std::string_view::npos) return;
    const std::size_t comma = captured_.rfind(',');
    const std::string rest = captured_.substr(comma + 1);
    captured_.replace(comma, std::string::npos, "]");
    numbers_.read(captured_, open_.back().node.numbers);
    examined_ = captured_.replace(1, std::string::npos, rest).size();
  }

  const Extraction& extraction_;
  Node root_;
  std::vector<Open> open_;
  bool in_leaf_ = false;  // Inside a value that has no node.
  bool stopped_ = false;

  std::string_view chunk_;
  std::uint64_t chunk_offset_ = 0;
  Take capturing_ = Take::kNothing;
  std::string captured_;
  std::uint64_t captured_until_ = 0;
  std::size_t examined_ = 0;
  bool flat_ = true;
  bool cut_ = false;
  NumberReader numbers_;
};

}  // namespace

const Node& Node::operator[](std::string_view name) const {
  static const Node absent;
  const auto found =
      std::find_if(children.rbegin(), children.rend(), [&](const Node& child) { return child.key == name; });
  return found == children.rend() ? absent : *found;
}

std::optional<double> Node::number() const {
  simdjson::dom::parser parser;
  double value = 0;
  if (kind != Kind::kOther || parser.parse(text).get(value) != simdjson::SUCCESS) return std::nullopt;
  return value;
}

Node extract(Source& source, const Extraction& extraction) { return Extractor(extraction).run(source); }

}  // namespace profilt::json
