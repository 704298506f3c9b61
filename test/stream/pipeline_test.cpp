#include "stream/pipeline.h"

#include <zlib.h>

#include <random>

#include "stream/gzip.h"
#include "stream/seekable_input.h"
#include "support/catch.h"
#include "support/files.h"

namespace profilt::test {
namespace {

struct StringSink final : Sink {
  void write(std::string_view more) override { bytes += more; }
  std::string bytes;
};

std::string sample_bytes(std::size_t size, unsigned alphabet) {
  std::mt19937 random(alphabet);
  std::string bytes(size, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random() % alphabet);
  return bytes;
}

SourcePtr in_pieces(std::string_view bytes, std::size_t piece) {
  return source_from([bytes, piece](std::span<char> buffer) mutable {
    return move_bytes(bytes, buffer.first(std::min(piece, buffer.size())));
  });
}

std::string pumped(std::string_view bytes, PipelineOptions options, int threads, std::size_t piece) {
  ThreadBudget budget(threads);
  options.threads = &budget;
  StringSink sink;
  run_pipeline(*in_pieces(bytes, piece), sink, options);
  return sink.bytes;
}

/// What zlib makes of `zipped`, which must be exactly one member.
std::string only_member(std::string zipped, std::size_t size) {
  std::string bytes(size + 1, '\0');
  z_stream stream{};
  inflateInit2(&stream, MAX_WBITS + 16);
  stream.next_in = reinterpret_cast<Bytef*>(zipped.data());
  stream.avail_in = static_cast<uInt>(zipped.size());
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = static_cast<uInt>(bytes.size());
  CHECK(inflate(&stream, Z_FINISH) == Z_STREAM_END);
  CHECK(stream.avail_in == 0);
  bytes.resize(stream.total_out);
  inflateEnd(&stream);
  return bytes;
}

}  // namespace

TEST_CASE("gzip output is one member, whatever the threads and read sizes", "[threads]") {
  const int level = GENERATE(1, 2, 6);
  const auto size = GENERATE(std::size_t{0}, std::size_t{1}, std::size_t{8192}, std::size_t{150'001});
  const std::string bytes = sample_bytes(size, GENERATE(1U, 11U, 256U));
  const PipelineOptions options{.gzip_level = level, .chunk_size = 4096};
  const std::string zipped = pumped(bytes, options, 1, 1 << 20);
  CHECK((only_member(zipped, size) == bytes));
  CHECK((pumped(bytes, options, 5, 333) == zipped));
}

TEST_CASE("the earliest of several failures is the one thrown", "[threads]") {
  const std::string bytes(1000, 'x');
  for (int round = 0; round < 50; ++round) {
    int seen = 0;
    const ChunkFilter filter = [&](std::string_view chunk, bool) -> ChunkTask {
      if (++seen == 21) throw Error("later");
      return [chunk, fail = seen == 20](std::string&) { return fail ? throw Error("earlier") : chunk; };
    };
    CHECK_THROWS_WITH(pumped(bytes, {.filter = filter, .chunk_size = 10}, 4, 7), "earlier");
  }
}

TEST_CASE("a gzip file can be read from anywhere, however many marks have been forgotten", "[threads]") {
  std::string text;
  for (unsigned number = 0; text.size() < 20 << 20; ++number)
    text += std::to_string(number) + std::string(200, ',');
  const TempDir dir;
  Input input(dir.write("p.gz", gzipped(text.substr(0, 700'000)) + gzipped(text.substr(700'000))));
  const std::unique_ptr<Seekable> contents = seekable(input);
  CHECK(contents->open(0, UINT64_MAX)->drain() == text.size());
  std::mt19937 random(1);
  for (int round = 0; round < 60; ++round) {
    const std::size_t begin = random() % text.size();
    const std::size_t size = random() % 600'000;
    REQUIRE((contents->open(begin, begin + size)->read_all() == text.substr(begin, size)));
  }
}

TEST_CASE("both inflaters read several members and refuse damage") {
  const auto make = GENERATE(&zlib_inflater, &isal_inflater);
  const auto piece = GENERATE(std::size_t{1}, std::size_t{1} << 20);
  const auto read = [&](const std::string& zipped) {
    return GzipSource(in_pieces(zipped, piece), {make()}).read_all();
  };
  const std::string text = sample_bytes(300, 7);
  const std::string member = gzipped(text);
  std::string named = member;
  named[3] = 8;  // The flag for a file name, which gzip writes.
  named.insert(10, std::string("profile.json") + '\0');

  CHECK(read(named + gzipped("") + named) == text + text);
  CHECK(read(member + std::string(100, '\0')) == text);
  CHECK_THROWS_WITH(read(member + "junk"), Has("other data follows"));
  for (std::size_t size = 1; size < named.size(); ++size) {
    CHECK_THROWS_WITH(read(member + named.substr(0, size)), Has("truncated"));
  }
  for (std::size_t from_end = 1; from_end <= 8; ++from_end) {
    std::string damaged = member;
    damaged[member.size() - from_end] ^= 1;
    CHECK_THROWS_WITH(read(damaged), Has("corrupt"));
  }
}

TEST_CASE("a spool reads back across its move to disk") {
  const std::string bytes = sample_bytes((1 << 20) + 1000, 256);
  Spool spool;
  spool.append(bytes.substr(0, 999));
  spool.append(bytes.substr(999));
  CHECK((spool.open(5, bytes.size() - 5)->read_all() == bytes.substr(5, bytes.size() - 10)));
}

}  // namespace profilt::test
