#include "stream/codec.h"

#ifdef PROFILT_HAVE_ISAL

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include "profilt/error.h"
#include "stream/source.h"

namespace profilt {
namespace {

/// ISA-L takes its input as non-const, but only reads it.
template <typename Stream>
void point(Stream& stream, std::string_view in, std::span<char> out) {
  stream.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(in.data()));
  stream.avail_in = static_cast<std::uint32_t>(in.size());
  stream.next_out = reinterpret_cast<std::uint8_t*>(out.data());
  stream.avail_out = static_cast<std::uint32_t>(out.size());
}

class IsalInflater final : public Inflater {
 public:
  IsalInflater() { start_member(); }

  State inflate(std::string_view& in, std::span<char>& out) override {
    point(state_, in, out);
    // isal_inflate can read the header too, but forgets its flags if it arrives in two pieces.
    const int result = in_header_ ? isal_read_gzip_header(&state_, &header_) : isal_inflate(&state_);
    in.remove_prefix(in.size() - state_.avail_in);
    out = out.last(state_.avail_out);
    if (result != ISAL_DECOMP_OK) return result == ISAL_END_INPUT ? State::kWorking : State::kCorrupt;
    in_header_ = false;
    if (state_.block_state != ISAL_BLOCK_FINISH) return State::kWorking;
    start_member();
    return State::kMemberEnded;
  }

  [[nodiscard]] std::unique_ptr<Inflater> clone() const override {
    return std::make_unique<IsalInflater>(*this);
  }

 private:
  void start_member() {
    isal_inflate_init(&state_);
    isal_gzip_header_init(&header_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    in_header_ = true;
  }

  inflate_state state_{};
  isal_gzip_header header_{};
  bool in_header_ = true;
};

class IsalDeflater final : public Deflater {
 public:
  std::size_t deflate(std::string_view in, std::span<char> out) override {
    isal_deflate_stateless_init(&stream_);
    stream_.level = 1;
    stream_.level_buf = reinterpret_cast<std::uint8_t*>(scratch_.span().data());
    stream_.level_buf_size = static_cast<std::uint32_t>(scratch_.span().size());
    stream_.flush = FULL_FLUSH;
    point(stream_, in, out);
    if (isal_deflate_stateless(&stream_) != COMP_OK) throw Error("ISA-L failed to compress");
    return out.size() - stream_.avail_out;
  }

  [[nodiscard]] std::uint32_t crc(std::string_view bytes) const override {
    return crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  }

 private:
  Buffer scratch_{ISAL_DEF_LVL1_DEFAULT};
  isal_zstream stream_{};
};

}  // namespace

std::unique_ptr<Inflater> isal_inflater() { return std::make_unique<IsalInflater>(); }

std::unique_ptr<Deflater> isal_deflater(int level) {
  // ISA-L's level 2 makes a profile no smaller.
  return level == 1 ? std::make_unique<IsalDeflater>() : nullptr;
}

}  // namespace profilt

#else

std::unique_ptr<profilt::Inflater> profilt::isal_inflater() { return nullptr; }

std::unique_ptr<profilt::Deflater> profilt::isal_deflater(int) { return nullptr; }

#endif
