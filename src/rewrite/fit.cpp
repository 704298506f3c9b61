// Only compressing tells a size, so each step is tried, unless an estimate rules it out. The lossy ones start
// from a draft that has had all other edits, and interpolate between the sizes that they have seen.

#include "rewrite/fit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "format/upgrade/upgrade.h"
#include "rewrite/drafts.h"
#include "stream/pipeline.h"

namespace profilt {
namespace {

constexpr int kThoroughLevel = 6;
constexpr int kBestLevel = 9;
constexpr double kGainOfBestLevel = 1.1;  // At most; and it takes several times as long.
constexpr double kWellUsed = 0.85;
constexpr double kSureMargin = 1.5;  // For an estimate that decides what kind of contents is lost.
constexpr double kFarTooLarge = 12;
constexpr int kMaxTries = 48;  // Enough to find one row among millions; most searches take two.

/// Ends an attempt that has grown far too large.
struct TooLarge : std::exception {};

class CappedSink final : public Sink {
 public:
  CappedSink(Spool& spool, double cap) : spool_(spool), cap_(cap) {}

  void write(std::string_view bytes) override {
    spool_.append(bytes);
    if (static_cast<double>(spool_.size()) > cap_) throw TooLarge();
  }

 private:
  Spool& spool_;
  double cap_;
};

/// The size at the quickest level, scaled by what the encoding's level gains on an eighth of the chunks.
double estimated_size(Source& json, const Encoding& encoding) {
  const auto size_at = [&](int level, Source& source, ChunkFilter filter = nullptr) {
    CountingSink sink;
    run_pipeline(source, sink,
                 {.filter = std::move(filter), .gzip_level = level, .threads = encoding.threads});
    return static_cast<double>(sink.size());
  };
  Spool sample;
  const double quick = size_at(1, json, [&, number = 0U](std::string_view chunk, bool /*last*/) mutable {
    if (number++ % 8 == 0) sample.append(chunk);
    return ChunkTask();
  });
  return quick * size_at(encoding.gzip_level, *sample.whole()) / size_at(1, *sample.whole());
}

class Fitter {
 public:
  Fitter(std::uint64_t limit, const Encoding& encoding)
      : limit_(static_cast<double>(limit)), encoding_(encoding), drafts_(*encoding.threads) {}

  Fitted run(const Document& document, PassOptions edits, Naming naming) {
    if (attempt(document, edits, naming, limit_) <= limit_) return std::move(best_);
    EditReport report;
    draft_ = &upgraded(document, edits, naming, report);
    if (!compress_harder()) give_up_contents(report.kept);
    const std::string steps = fmt::format("{}", fmt::join(steps_, ", "));
    report.notes.push_back(fmt::format("to fit {:.0f} bytes, it was {}", limit_, steps));
    report.kept = best_.report.kept;
    compared(*draft_->root().open(), document.root().text().whole(), best_.differs)->drain();
    best_.differs |= lossy_;
    best_.report = std::move(report);
    return std::move(best_);
  }

 private:
  /// Returns the size, or something above `cap`. Keeps the result if it fits.
  double attempt(const Document& document, const PassOptions& edits, Naming naming, double cap) {
    Fitted fitted;
    CappedSink sink(fitted.bytes, cap);
    try {
      encode_edited(document, edits, naming, Validate::kWhileWriting, encoding_, sink, fitted.report,
                    fitted.differs);
    } catch (const TooLarge&) {
      return HUGE_VAL;
    }
    const auto size = static_cast<double>(fitted.bytes.size());
    if (size <= limit_) best_ = std::move(fitted);
    return size;
  }

  /// An estimate of the size of the draft with `edits`, if that is above `margin` times the limit. Only a
  /// long one is worth estimating.
  std::optional<double> hopeless_size(const PassOptions& edits, double margin) const {
    constexpr std::uint64_t kLong = 16 << 20;
    if (encoding_.gzip_level == 0 || encoding_.slabs != nullptr || draft_->root().end() < kLong) return {};
    EditReport unused;
    const double size = estimated_size(
        edits.any() ? *edit_profile(*draft_, edits, {}, unused).json : *draft_->root().open(), encoding_);
    return size > margin * limit_ ? std::optional(size) : std::nullopt;
  }

  const Document& upgraded(const Document& document, PassOptions& edits, Naming naming, EditReport& report) {
    if (const int wanted = std::exchange(edits.version, kUpgradedVersion);
        wanted == 0 && needs_upgrade(document.summary(), kUpgradedVersion)) {
      try {
        const Document& draft = drafts_.add(*edit_profile(document, edits, naming, report).json);
        steps_.push_back(fmt::format("upgraded to format {}", kUpgradedVersion));
        return draft;
      } catch (const BadInput&) {
        edits.version = 0;  // An unknown column may forbid only this. Any other fault comes again.
      }
    }
    return drafts_.add(*edit_profile(document, edits, naming, report).json);
  }

  /// Returns whether that is enough.
  bool compress_harder() {
    const int asked = encoding_.gzip_level;
    if (asked > 0) encoding_.gzip_level = std::max(asked, kThoroughLevel);
    if (!hopeless_size({}, kSureMargin)) whole_size_ = attempt(*draft_, {}, {}, kGainOfBestLevel * limit_);
    if (asked > 0 && whole_size_ > limit_ && whole_size_ != HUGE_VAL) {
      encoding_.gzip_level = kBestLevel;
      whole_size_ = attempt(*draft_, {}, {}, kGainOfBestLevel * limit_);
    }
    if (encoding_.gzip_level != asked)
      steps_.push_back(fmt::format("compressed at level {}", encoding_.gzip_level));
    return whole_size_ <= limit_;
  }

  /// The size that results from keeping some share of the rows.
  struct Point {
    double share;
    double size;
  };

  void give_up_contents(const Contents& all) {
    lossy_ = true;
    PassOptions edits;
    edits.options.no_markers = true;
    const std::optional<double> guess = hopeless_size(edits, kSureMargin);
    const double bare = guess ? *guess : attempt(*draft_, edits, {}, HUGE_VAL);
    if (bare <= limit_) return give_up_markers(all.markers, bare);

    if (all.markers > 0) steps_.emplace_back("stripped of its markers");
    search({0, 0}, {1, bare}, 0.25 / static_cast<double>(1 + all.samples + all.allocations),
           [&](double share) {
             // The first share tends to be too large, since fewer samples have fewer stacks in common.
             const bool is_first = std::exchange(edits.sample_share, share) == 1;
             const std::optional<double> size = is_first ? hopeless_size(edits, 1) : std::nullopt;
             return size ? *size : attempt(*draft_, edits, {}, HUGE_VAL);
           });
    const Contents& kept = best_.report.kept;
    std::string rows = fmt::format("{} of its {} samples", kept.samples, all.samples);
    if (kept.allocations < all.allocations)
      rows += fmt::format(" and {} of its {} allocations", kept.allocations, all.allocations);
    steps_.push_back(fmt::format("thinned to {}, whose weights were raised to match{}", rows,
                                 draft_->has_counters() ? ", and its counters likewise" : ""));
  }

  void give_up_markers(std::uint64_t all, double bare) {
    const MarkerDurations durations = count_durations(*draft_);
    const auto size_at = [&](double share) {
      PassOptions edits;
      edits.marker_thinner.emplace(durations, share);
      return attempt(*draft_, edits, {}, kFarTooLarge * limit_);
    };
    double spans = 0;
    for (const auto& [duration, count] : durations) spans += static_cast<double>(count);
    Point low{0, bare};
    Point high{1, whole_size_};
    const bool has_screenshots = durations.contains(kDurationOfScreenshots);
    if (has_screenshots) {  // The size grows at quite another rate beyond this point.
      const double share = 1 - static_cast<double>(durations.at(kDurationOfScreenshots)) / spans;
      const double size = size_at(share);
      (size <= limit_ ? low : high) = {share, size};
    }
    search(low, high, 1 / (4 * spans), size_at);

    const std::uint64_t lost = all - best_.report.kept.markers;
    if (lost == 0) return;
    steps_.push_back(lost == all ? "stripped of its markers"
                     : has_screenshots
                         ? fmt::format("stripped of {} of its {} markers, screenshots first", lost, all)
                         : fmt::format("stripped of the shortest {} of its {} markers", lost, all));
  }

  /// Finds a share between two that nearly fills the limit. Their sizes are only guesses, and shares that are
  /// closer than `step` are alike.
  template <typename SizeAt>
  void search(Point low, Point high, double step, SizeAt size_at) {
    const double aim = (1 + kWellUsed) / 2 * limit_;
    for (int tries = 0; tries < kMaxTries; ++tries) {
      if (best_.bytes.size() > 0 && (low.size >= kWellUsed * limit_ || high.share - low.share < step)) return;
      // Where a few rows make most of the size, interpolating only creeps towards them.
      const bool halves = tries > 4 ? tries % 3 != 0 : tries == 2 && low.share > 0;
      const double part =
          high.size == HUGE_VAL ? 0.1 : std::clamp((aim - low.size) / (high.size - low.size), 1e-3, 0.9);
      const double share = low.share + (halves ? 0.5 : part) * (high.share - low.share);
      const double size = size_at(share);
      (size <= limit_ ? low : high) = {share, size};
      if (best_.bytes.size() > 0 || tries != 1) continue;
      low.size = size_at(0);
      if (low.size > limit_) {
        throw BadInput(
            fmt::format("it cannot be made to fit {:.0f} bytes: with no markers and one sample a thread it "
                        "takes {:.0f}; raise --max-size, or keep fewer threads",
                        limit_, low.size));
      }
    }
  }

  double limit_;
  Encoding encoding_;
  Drafts drafts_;
  const Document* draft_ = nullptr;
  double whole_size_ = HUGE_VAL;
  Fitted best_;
  bool lossy_ = false;
  std::vector<std::string> steps_{"minified"};
};

}  // namespace

Fitted fit_profile(const Document& document, const PassOptions& edits, Naming naming,
                   const Encoding& encoding) {
  return Fitter(edits.options.max_size, encoding).run(document, edits, naming);
}

}  // namespace profilt
