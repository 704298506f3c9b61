#include "import/llvmprof.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "format/profile_builder.h"
#include "import/importers.h"
#include "stream/bad_input.h"
#include "text/plain_text.h"

namespace profilt {
namespace llvmprof {
namespace {

constexpr std::size_t kWord = 4;
constexpr std::array<std::string_view, 7> kTypeNames = {"arguments", "function", "block",       "edge",
                                                        "path",      "trace",    "optimal edge"};

bool is_type(std::uint32_t word) { return word >= 1 && word <= kTypeNames.size(); }

/// Reads one packet. Nothing is reserved from a count, so a false one costs no more than the file's size.
class PacketReader {
 public:
  /// Types are small, so a zero first byte means big-endian.
  PacketReader(std::string_view file, std::size_t start)
      : file_(file), start_(start), next_(start), big_endian_(file[start] == 0) {}

  [[nodiscard]] std::size_t end() const { return next_; }

  std::uint32_t word() {
    const std::string_view bytes = take(kWord);
    std::uint32_t value = 0;
    for (std::size_t i = 0; i < kWord; ++i) {
      value = value << 8 | static_cast<unsigned char>(bytes[big_endian_ ? i : kWord - 1 - i]);
    }
    return value;
  }

  Packet packet() {
    const std::uint32_t type = word();
    if (!is_type(type)) {
      throw BadInput(
          fmt::format("unknown packet type {} at offset {}; expected the llvmprof.out of LLVM 3.3 or earlier",
                      type, start_));
    }
    Packet packet{.type = static_cast<Type>(type)};
    const std::uint32_t count = word();
    if (packet.type == Type::kArguments) {
      packet.text = valid_utf8(take(count));
      take((kWord - count % kWord) % kWord);
    } else if (packet.type == Type::kPath) {
      while (packet.functions.size() < count) packet.functions.push_back(function());
    } else {
      while (packet.values.size() < count) packet.values.push_back(counter(packet.type));
    }
    return packet;
  }

 private:
  std::string_view take(std::size_t size) {
    if (size > file_.size() - next_) {
      throw BadInput(
          fmt::format("truncated packet at offset {}: it runs past the end of the file ({} bytes); "
                      "delete the file and run the program again",
                      start_, file_.size()));
    }
    next_ += size;
    return file_.substr(next_ - size, size);
  }

  std::uint64_t counter(Type type) {
    const std::uint32_t value = word();
    return type == Type::kOptimalEdge && value == std::numeric_limits<std::uint32_t>::max() ? kUnmeasured
                                                                                            : value;
  }

  Function function() {
    Function result{.number = word()};
    for (std::uint32_t left = word(); left > 0; --left) {
      const std::uint32_t number = word();
      result.paths.push_back({number, word()});
    }
    return result;
  }

  std::string_view file_;
  std::size_t start_;
  std::size_t next_;
  bool big_endian_;
};

void add_counters(const std::vector<std::uint64_t>& counters, std::vector<std::uint64_t>& sums) {
  sums.resize(std::max(sums.size(), counters.size()), kUnmeasured);
  for (std::size_t i = 0; i < counters.size(); ++i) {
    if (counters[i] != kUnmeasured) sums[i] = counters[i] + (sums[i] == kUnmeasured ? 0 : sums[i]);
  }
}

std::vector<Function> sum_paths(const std::vector<Packet>& packets) {
  std::map<std::uint32_t, std::map<std::uint32_t, std::uint64_t>> sums;
  for (const Packet& packet : packets) {
    for (const Function& function : packet.functions) {
      auto& counts = sums[function.number];
      for (const Path& path : function.paths) counts[path.number] += path.count;
    }
  }
  std::vector<Function> functions;
  for (const auto& [number, counts] : sums) {
    functions.push_back({.number = number});
    for (const auto& [path, count] : counts) functions.back().paths.push_back({path, count});
  }
  return functions;
}

Imported make_profile(const Packet& packet) {
  const std::string counted = std::string(name_of(packet.type)) + " counts";
  ProfileBuilder profile({.title = "llvmprof", .unit = "counts", .counted = counted});
  const Row thread = profile.add_thread({counted});
  const auto add_node = [&](const std::string& name, Row parent = kNone) {
    return profile.add_stack(parent, profile.add_frame(profile.add_function({name})));
  };
  const auto add_count = [&](const std::string& name, std::uint64_t count, Row parent = kNone) {
    if (count != 0 && count != kUnmeasured)
      profile.add_sample(thread, {add_node(name, parent), static_cast<double>(count)});
  };
  for (const Function& function : packet.functions) {
    const std::string name = fmt::format("function {}", function.number);
    const Row parent = add_node(name);
    for (const Path& path : function.paths) {
      add_count(fmt::format("{} path {}", name, path.number), path.count, parent);
    }
  }

  const bool is_trace = packet.type == Type::kTrace;
  std::map<std::uint64_t, std::uint64_t> counts;
  for (std::size_t i = 0; i < packet.values.size(); ++i) {
    counts[is_trace ? packet.values[i] : first_number(packet.type) + i] += is_trace ? 1 : packet.values[i];
  }
  const std::string_view kind = name_of(is_trace ? Type::kBlock : packet.type);
  for (const auto& [number, count] : counts) add_count(fmt::format("{} {}", kind, number), count);
  return {std::move(profile).finish()};
}

}  // namespace

std::string_view name_of(Type type) { return kTypeNames.at(static_cast<std::size_t>(type) - 1); }

File parse(std::string_view bytes) {
  File file;
  try {
    for (std::size_t offset = 0; offset < bytes.size();) {
      PacketReader reader(bytes, offset);
      file.packets.push_back(reader.packet());
      offset = reader.end();
    }
  } catch (const BadInput& error) {
    file.error = error.what();
  }
  return file;
}

std::vector<Packet> sum_runs(const std::vector<Packet>& packets) {
  std::vector<Packet> result;
  std::map<Type, std::vector<std::uint64_t>> sums;
  for (const Packet& packet : packets) {
    if (packet.type == Type::kArguments) {
      result.push_back(packet);
    } else if (auto& values = sums[packet.type]; packet.type == Type::kTrace) {
      values.insert(values.end(), packet.values.begin(), packet.values.end());
    } else {
      add_counters(packet.values, values);
    }
  }
  for (auto& [type, values] : sums) {
    result.push_back({.type = type, .values = std::move(values)});
    if (type == Type::kPath) result.back().functions = sum_paths(packets);
  }
  return result;
}

}  // namespace llvmprof

bool is_llvmprof(std::string_view head) {
  return head.size() >= llvmprof::kWord && llvmprof::is_type(llvmprof::PacketReader(head, 0).word());
}

Imported import_llvmprof(const Seekable& bytes) {
  using enum llvmprof::Type;
  const llvmprof::File file = llvmprof::parse(bytes.whole()->read_all());
  if (!file.error.empty()) throw BadInput(file.error);

  const std::vector<llvmprof::Packet> sums = llvmprof::sum_runs(file.packets);
  for (const llvmprof::Type type : {kPath, kFunction, kBlock, kEdge, kOptimalEdge, kTrace}) {
    for (const llvmprof::Packet& packet : sums) {
      if (packet.type == type) return llvmprof::make_profile(packet);
    }
  }
  return llvmprof::make_profile({.type = kPath});
}

}  // namespace profilt
