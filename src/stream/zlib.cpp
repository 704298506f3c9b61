#include <zlib.h>

#include <new>

#include "profilt/error.h"
#include "stream/codec.h"

namespace profilt {
namespace {

void point(z_stream& stream, std::string_view in, std::span<char> out) {
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(in.data()));
  stream.avail_in = static_cast<uInt>(in.size());
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
}

class ZlibInflater final : public Inflater {
 public:
  ZlibInflater() {
    constexpr int kGzipWrapper = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
  }
  ZlibInflater(const ZlibInflater& other) : Inflater() {
    if (inflateCopy(&stream_, const_cast<z_stream*>(&other.stream_)) != Z_OK) throw std::bad_alloc();
  }
  ~ZlibInflater() override { inflateEnd(&stream_); }

  [[nodiscard]] std::unique_ptr<Inflater> clone() const override {
    return std::make_unique<ZlibInflater>(*this);
  }

  State inflate(std::string_view& in, std::span<char>& out) override {
    point(stream_, in, out);
    const int result = ::inflate(&stream_, Z_NO_FLUSH);
    in.remove_prefix(in.size() - stream_.avail_in);
    out = out.last(stream_.avail_out);
    if (result == Z_MEM_ERROR) throw std::bad_alloc();
    if (result == Z_OK || result == Z_BUF_ERROR) return State::kWorking;
    if (result != Z_STREAM_END) return State::kCorrupt;
    inflateReset(&stream_);
    return State::kMemberEnded;
  }

 private:
  z_stream stream_{};
};

class ZlibDeflater final : public Deflater {
 public:
  explicit ZlibDeflater(int level) {
    constexpr int kMemoryLevel = 8;
    if (deflateInit2(&stream_, level, Z_DEFLATED, -MAX_WBITS, kMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~ZlibDeflater() override { deflateEnd(&stream_); }

  std::size_t deflate(std::string_view in, std::span<char> out) override {
    deflateReset(&stream_);
    point(stream_, in, out);
    if (::deflate(&stream_, Z_SYNC_FLUSH) != Z_OK || stream_.avail_out == 0)
      throw Error("zlib failed to compress");
    return out.size() - stream_.avail_out;
  }

  [[nodiscard]] std::uint32_t crc(std::string_view bytes) const override {
    return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
  }

 private:
  z_stream stream_{};
};

}  // namespace

std::unique_ptr<Inflater> zlib_inflater() { return std::make_unique<ZlibInflater>(); }

std::unique_ptr<Deflater> zlib_deflater(int level) { return std::make_unique<ZlibDeflater>(level); }

}  // namespace profilt
