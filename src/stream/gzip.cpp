#include "stream/gzip.h"

#include <fmt/format.h>
#include <strings.h>
#include <zlib.h>

#include <algorithm>

#include "stream/bad_input.h"

namespace profilt {
using namespace std::string_view_literals;

bool has_extension(std::string_view path, std::string_view suffix) {
  return path.size() >= suffix.size() &&
         strncasecmp(&path[path.size() - suffix.size()], suffix.data(), suffix.size()) == 0;
}

GzipSource::GzipSource(SourcePtr compressed, const GzipMark& from)
    : compressed_(std::move(compressed)),
      inflater_(from.inflater ? from.inflater->clone() : isal_inflater()),
      consumed_(from.offset),
      between_members_(from.between_members) {
  if (!inflater_) inflater_ = zlib_inflater();
}

std::size_t GzipSource::read(std::span<char> buffer) {
  std::span<char> room = buffer;
  while (room.size() == buffer.size()) {
    if (between_members_ && !find_member()) return 0;
    const bool ended = !refill();
    const Inflater::State state = inflater_->inflate(pending_, room);
    between_members_ = state == Inflater::State::kMemberEnded;
    if (state == Inflater::State::kCorrupt) fail("corrupt gzip data or checksum before");
    if (ended && !between_members_ && room.size() == buffer.size()) fail("truncated gzip data: it ends at");
  }
  return buffer.size() - room.size();
}

bool GzipSource::refill() {
  if (pending_.empty()) {
    pending_ = {buffer_.span().data(), compressed_->read(buffer_.span())};
    consumed_ += pending_.size();
  }
  return !pending_.empty();
}

// Passes over zeros, with which block devices and tar pad a file.
bool GzipSource::find_member() {
  while (refill()) {
    pending_.remove_prefix(std::min(pending_.find_first_not_of('\0'), pending_.size()));
    if (pending_.empty()) continue;
    if (pending_.front() != kGzipMagic.front()) fail("other data follows the gzip data at");
    return true;
  }
  return false;
}

void GzipSource::fail(const std::string& cause) const {
  throw BadInput(fmt::format("{} byte {}; copy or record the file again", cause, offset()));
}

GzipCompressor::GzipCompressor(int level) : deflater_(isal_deflater(level)) {
  if (!deflater_) deflater_ = zlib_deflater(level);
}

GzipPiece GzipCompressor::compress(std::string_view bytes) {
  if (bytes.empty()) return {};
  const std::size_t bound = Deflater::bound(bytes.size());
  if (buffer_.span().size() < bound) buffer_ = Buffer(bound);
  const std::size_t size = deflater_->deflate(bytes, buffer_.span().first(bound));
  return {{buffer_.span().data(), size}, deflater_->crc(bytes), bytes.size()};
}

// No name and no time, so that equal profiles give equal files.
std::string_view GzipFrame::header() { return "\x1f\x8b\x08\0\0\0\0\0\0\xff"sv; }

void GzipFrame::add(const GzipPiece& piece) {
  crc_ = static_cast<std::uint32_t>(crc32_combine(crc_, piece.crc, static_cast<z_off_t>(piece.size)));
  size_ += static_cast<std::uint32_t>(piece.size);
}

std::string GzipFrame::trailer() const {
  std::string bytes("\x03\0"sv);  // An empty final block.
  for (const std::uint32_t word : {crc_, size_}) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
  }
  return bytes;
}

}  // namespace profilt
