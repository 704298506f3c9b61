// Nearly all of a profile is arrays of numbers. An instruction set has only to turn 64 bytes into masks with
// a bit a byte; the grammar is then checked on the masks, where a shift left means "the byte after".

#include "json/kernel.h"

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <numeric>
#include <utility>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace profilt::json {
namespace {

using Mask = std::uint64_t;
constexpr std::ptrdiff_t kBlock = 64;

/// The common case: whole blocks of unsigned integers. Each byte is compared with the two before it by
/// loading again, so there is no mask to make. `at` follows a comma, and that follows another byte.
template <typename Simd>
const char* skip_integers(const char* at, const char* end) {
  using Bytes = typename Simd::Bytes;
  for (; end - at >= kBlock; at += kBlock) {
    Bytes bad{};
    for (const char* part = at; part < at + kBlock; part += sizeof(Bytes)) {
      Bytes here;
      Bytes before;
      Bytes two_before;
      std::memcpy(&here, part, sizeof here);
      std::memcpy(&before, part - 1, sizeof before);
      std::memcpy(&two_before, part - 2, sizeof two_before);
      const Bytes good_digit = (here >= '0') & (here <= '9') & ~((before == '0') & (two_before == ','));
      bad |= ~(good_digit | ((here == ',') & (before != ',')));
    }
    if (Simd::any(bad)) break;
  }
  while (at[-1] != ',') --at;
  return at;
}

/// The commas of one block that come before anything but signed decimals and nulls, each after at most a
/// space.
template <typename Simd>
Mask valid_commas(const char* block) {
  const Mask digit = Simd::within(block, '0', '9');
  const Mask comma = Simd::equal(block, ',');
  const Mask dot = Simd::equal(block, '.');
  const Mask ell = Simd::equal(block, 'l');
  const Mask space = Simd::equal(block, ' ') & (comma << 1 | 1);
  const Mask start = ((comma << 1 | 1) & ~space) | space << 1;
  const Mask minus = Simd::equal(block, '-') & start;
  const Mask null = start & Simd::equal(block, 'n') & Simd::equal(block, 'u') >> 1 & ell >> 2 & ell >> 3;
  const Mask first_digit = (start & ~null & ~minus) | minus << 1;
  const Mask after_fraction = (digit + (dot << 1)) & ~digit;  // The carry runs through the digits.

  Mask bad = ~(digit | comma | dot | space | minus | null * 0b1111);
  bad |= (first_digit | dot << 1) & ~digit;
  bad |= (first_digit & Simd::equal(block, '0')) << 1 & digit;
  bad |= dot & ~(digit << 1);
  bad |= (after_fraction | null << 4) & ~comma;
  return comma & ~bad & (bad - 1);
}

template <typename Simd>
const char* skip_numbers(const char* at, const char* end) {
  while (true) {
    const Mask commas = end - at >= kBlock ? valid_commas<Simd>(at) : 0;
    if (commas == 0) return at;
    at = skip_integers<Simd>(at + (kBlock - std::countl_zero(commas)), end);
  }
}

template <typename Simd>
const char* skip_text(const char* at, const char* end) {
  for (; end - at >= kBlock; at += kBlock) {
    const Mask special = Simd::equal(at, '"') | Simd::equal(at, '\\') | Simd::within(at, 0, 0x1f);
    if (special != 0) return at + std::countr_zero(special);
  }
  return at;
}

/// Joins the digits that start a word in pairs, then fours, then all eight.
std::uint32_t value_of_digits(const char* at, int count) {
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof word);
  word = (word << (64 - 8 * count)) & 0x0f0f0f0f0f0f0f0f;
  word = (word * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
  word = (word * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
  return static_cast<std::uint32_t>((word * (std::uint64_t{10'000} << 32 | 1)) >> 32);
}

template <typename Simd>
const char* read_indexes(const char* at, const char* end, std::uint32_t*& out, const std::uint32_t* out_end) {
  std::uint32_t* next = out;
  while (end - at >= kBlock + 8 && out_end - next >= kIndexesPerStep) {
    const Mask digit = Simd::within(at, '0', '9');
    const Mask comma = Simd::equal(at, ',');
    Mask nine_digits = digit & digit << 1;
    nine_digits &= nine_digits << 2;
    nine_digits &= nine_digits << 4 & digit << 8;
    const Mask bad = ~(digit | comma) | nine_digits | (comma & ~(digit << 1));
    Mask ends = comma & ~bad & (bad - 1);
    if (ends == 0) break;
    // Single digits, as categories and the offsets of parents nearly all are.
    if (ends == 0xaaaaaaaaaaaaaaaa) {
      std::array<std::uint16_t, kIndexesPerStep> pairs;
      std::memcpy(pairs.data(), std::exchange(at, at + kBlock), kBlock);
      for (const std::uint16_t pair : pairs) *next++ = pair & 0xfU;
      continue;
    }
    int start = 0;
    for (; ends != 0; ends &= ends - 1) {
      const int stop = std::countr_zero(ends);
      *next++ = value_of_digits(at + start, stop - start);
      start = stop + 1;
    }
    at += start;
  }
  out = next;
  return at;
}

/// The reverse: each step divides every lane of a word at once, by multiplying.
char* write_indexes(const std::uint32_t*& at, const std::uint32_t* end, char* out) {
  const std::uint32_t* next = at;
  for (; next != end; ++next) {
    // Single digits again.
    while (*next < 8 && end - next > 8 && std::reduce(next, next + 8, 0U, std::bit_or()) < 8) {
      std::array<std::uint16_t, 8> pairs;
      for (std::uint16_t& pair : pairs) pair = static_cast<std::uint16_t>(*next++ | '0' | ',' << 8);
      std::memcpy(std::exchange(out, out + sizeof pairs), pairs.data(), sizeof pairs);
    }
    if (*next >= 100'000'000) break;
    const std::uint64_t fours = *next / 10'000 | std::uint64_t{*next % 10'000} << 32;
    const std::uint64_t hundreds = (fours * 10'486) >> 20 & 0x0000007f0000007f;
    const std::uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    const std::uint64_t tens = (pairs * 103) >> 10 & 0x000f000f000f000f;
    const std::uint64_t digits = tens | (pairs - 10 * tens) << 8;
    const int zeros = std::countr_zero(digits | Mask{1} << 56) / 8;
    const std::uint64_t text = (digits | 0x3030303030303030) >> (8 * zeros);
    std::memcpy(out, &text, sizeof text);
    out += 8 - zeros;
    *out++ = ',';
  }
  at = next;
  return out;
}

#if defined(__x86_64__)

/// `Simd::bits` gives a bit for each lane of one vector.
template <typename Simd>
struct ByVectors {
  static Mask within(const char* block, signed char low, signed char high) {
    Mask mask = 0;
#pragma GCC unroll 4
    for (std::size_t at = 0; at < kBlock; at += sizeof(typename Simd::Bytes)) {
      typename Simd::Bytes bytes;
      std::memcpy(&bytes, block + at, sizeof bytes);
      mask |= (low == high ? Simd::bits(bytes == low) : Simd::bits((bytes >= low) & (bytes <= high))) << at;
    }
    return mask;
  }
  static Mask equal(const char* block, signed char c) { return within(block, c, c); }
  static bool any(const auto& lanes) { return Simd::bits(lanes) != 0; }

 private:
  ByVectors() = default;
  friend Simd;
};

struct Sse2 : ByVectors<Sse2> {
  using Bytes = signed char __attribute__((vector_size(16)));
  static Mask bits(const Bytes& lanes) {
    return static_cast<std::uint16_t>(_mm_movemask_epi8(reinterpret_cast<__m128i>(lanes)));
  }
};

#define PROFILT_AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt"), flatten))

struct Avx2 : ByVectors<Avx2> {
  using Bytes = signed char __attribute__((vector_size(32)));
  PROFILT_AVX2 static Mask bits(const Bytes& lanes) {
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(reinterpret_cast<__m256i>(lanes)));
  }

  PROFILT_AVX2 static const char* numbers(const char* at, const char* end) {
    return skip_numbers<Avx2>(at, end);
  }
  PROFILT_AVX2 static const char* text(const char* at, const char* end) { return skip_text<Avx2>(at, end); }
  PROFILT_AVX2 static const char* indexes(const char* at, const char* end, std::uint32_t*& out,
                                          const std::uint32_t* out_end) {
    return read_indexes<Avx2>(at, end, out, out_end);
  }
};

#elif defined(__aarch64__)

struct Neon {
  using Bytes = signed char __attribute__((vector_size(16)));

  static bool any(const Bytes& lanes) { return vmaxvq_u8(reinterpret_cast<uint8x16_t>(lanes)) != 0; }
  /// NEON has no instruction for this: give each lane its bit's value, then add neighbours three times.
  template <typename Test>
  static Mask bits(const char* block, Test test) {
    const uint8x16_t values = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const auto part = [&](int i) {
      return vandq_u8(test(vld1q_u8(reinterpret_cast<const std::uint8_t*>(block) + 16 * i)), values);
    };
    const uint8x16_t sums = vpaddq_u8(vpaddq_u8(part(0), part(1)), vpaddq_u8(part(2), part(3)));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
  }

  static Mask equal(const char* block, std::uint8_t c) {
    return bits(block, [=](uint8x16_t bytes) { return vceqq_u8(bytes, vdupq_n_u8(c)); });
  }

  static Mask within(const char* block, std::uint8_t low, std::uint8_t high) {
    return bits(block, [=](uint8x16_t bytes) {
      return vandq_u8(vcgeq_u8(bytes, vdupq_n_u8(low)), vcleq_u8(bytes, vdupq_n_u8(high)));
    });
  }
};

#endif

const char* skip_nothing(const char* at, const char* /*end*/) { return at; }
const char* read_nothing(const char* at, const char*, std::uint32_t*&, const std::uint32_t*) { return at; }
char* write_nothing(const std::uint32_t*&, const std::uint32_t*, char* out) { return out; }

}  // namespace

const std::vector<Kernel>& kernels() {
  static const std::vector<Kernel> available = [] {
    std::vector<Kernel> list;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
      list.push_back({"AVX2", Avx2::numbers, Avx2::text, Avx2::indexes, write_indexes});
    list.push_back({"SSE2", skip_numbers<Sse2>, skip_text<Sse2>, read_indexes<Sse2>, write_indexes});
#elif defined(__aarch64__)
    list.push_back({"NEON", skip_numbers<Neon>, skip_text<Neon>, read_indexes<Neon>, write_indexes});
#endif
    list.push_back({"scalar", skip_nothing, skip_nothing, read_nothing, write_nothing});
    return list;
  }();
  return available;
}

}  // namespace profilt::json
