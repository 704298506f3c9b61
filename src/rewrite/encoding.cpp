#include "rewrite/encoding.h"

#include "format/slabs/slab_packer.h"
#include "stream/gzip.h"
#include "stream/pipeline.h"

namespace profilt {

void encode_edited(const Document& document, const PassOptions& edits, Naming naming, Validate validate,
                   const Encoding& encoding, Sink& sink, EditReport& report, bool& differs) {
  std::optional<SlabPacker> packer;
  if (encoding.slabs != nullptr) packer.emplace(*encoding.slabs);
  const Planned edited = edit_profile(document, edits, naming, report, validate, packer ? &*packer : nullptr);
  SourcePtr source = source_from([&](std::span<char> buffer) {
    const std::size_t count = edited.json->read(buffer);
    encoding.progress->encoded(count);
    return count;
  });
  const Seekable& text = document.root().text();
  const auto* const slabs = packer ? dynamic_cast<const SlabFile*>(&text) : nullptr;
  if (packer) source = packer->pack(*source);
  run_pipeline(*compared(*source, slabs != nullptr ? slabs->edited({}) : text.whole(), differs), sink,
               {.gzip_level = encoding.gzip_level, .threads = encoding.threads, .prepare = edited.prepare});
}

int matching_level(Input& input) {
  constexpr double kTolerance = 1.03;
  const Buffer buffer(4 << 20);
  GzipSource contents(input.stored(0));
  const std::string_view sample = contents.fill(buffer.span());
  const auto stored = static_cast<double>(contents.mark().offset);
  for (const int level : {1, 2, 4, 6}) {
    MemorySource source(sample);
    CountingSink sink;
    run_pipeline(source, sink, {.gzip_level = level});
    if (static_cast<double>(sink.size()) <= kTolerance * stored) return level;
  }
  return 9;
}

SourcePtr compared(Source& source, SourcePtr original, bool& differs) {
  differs = false;
  return source_from([&source, other = std::move(original), expected = std::string(),
                      &differs](std::span<char> buffer) mutable {
    const std::size_t count = source.read(buffer);
    if (differs) return count;
    expected.resize(std::max<std::size_t>(count, 1));
    differs = other->fill(expected) != std::string_view(buffer.data(), count);
    return count;
  });
}

}  // namespace profilt
