// Takes groups through the passes to the writer. Threads that hold their own tables go one at a time, unless
// they are to be joined.

#include "rewrite/editor.h"

#include <exception>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "format/compaction.h"
#include "format/join.h"
#include "format/threads.h"
#include "format/upgrade/upgrade.h"
#include "format/writer/profile_writer.h"
#include "passes/symbolicate/sites.h"

namespace profilt {
namespace {

/// Groups, of which a thread with time to spare may make the next before it is wanted.
class Lookahead {
 public:
  /// `make` is called by one thread at a time, and gives nothing after the last.
  explicit Lookahead(std::function<std::optional<ThreadGroup>()> make) : make_(std::move(make)) {}

  /// What making it throws is thrown here, whichever thread made it.
  std::optional<ThreadGroup> next() {
    const std::lock_guard lock(mutex_);
    if (error_) std::rethrow_exception(error_);
    return ready_ ? std::exchange(ready_, std::nullopt) : make_();
  }

  /// Returns at once if another thread is at it.
  void prepare() noexcept {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    try {
      if (lock && !ready_ && !error_) ready_ = make_();
    } catch (...) {
      error_ = std::current_exception();
    }
  }

 private:
  std::function<std::optional<ThreadGroup>()> make_;
  std::mutex mutex_;
  std::optional<ThreadGroup> ready_;
  std::exception_ptr error_;
};

class Editor {
 public:
  Editor(const Document& document, const PassOptions& edits, Naming naming, EditReport& report)
      : document_(document),
        edits_(edits),
        naming_(naming),
        report_(report = {}),
        passes_({document, edits, naming}) {
    if (needs_upgrade(document.summary(), edits.version)) {
      upgrade_.emplace(document, edits.version);
      stack_count_ = stack_count_of(document);
    }
    list_batches();
  }

  /// Everything but the groups, which come from `next`.
  Plan plan() {
    Plan plan(document_);
    plan.follow_threads(document_);
    for (const auto& [key, tracks] : plan.tracks) {
      for (const Track& track : tracks) threads_with_tracks_.insert(track.thread);
    }
    passes_.run(plan);
    if (upgrade_) {
      waiting_ = next();
      upgrade_->convert(plan);
      plan.is_one_group = true;
    }
    return plan;
  }

  std::optional<ThreadGroup> next() {
    if (waiting_) return std::exchange(waiting_, std::nullopt);
    if (next_batch_ == batches_.size()) return std::nullopt;
    const std::vector<Row>& batch = batches_[next_batch_++];
    std::optional<ThreadGroup> joined = edited_alone(batch.front());
    // Each is joined while the next is edited.
    std::optional<ThreadGroup> edited;
    for (const Row number : std::span(batch).subspan(1)) {
      std::optional<ThreadGroup> previous = std::exchange(edited, std::nullopt);
      document_.budget().run_both(
          [&] {
            if (previous) join(*joined, std::move(*previous));
          },
          [&] { edited = edited_alone(number); });
    }
    if (edited) join(*joined, *std::exchange(edited, std::nullopt));
    edit_joined(*joined);
    for (const Thread* thread : threads_of(joined->stack_tables)) report_.kept.add(*thread);
    const bool ended = next_batch_ == batches_.size();
    if (ended && !found_anything_ && !edits_.selection.is_everything() && !edits_.may_keep_nothing) {
      throw BadInput("the selection leaves no sample; " + describe_contents(document_));
    }
    return joined;
  }

  SourcePtr finish(SourcePtr json) {
    // The writer's last group stays for as long as the result, since a packer reads its columns afterwards.
    return source_from(
        [this, text = passes_.run(json::without_spacing(std::move(json)))](std::span<char> buffer) {
          const std::size_t count = text->read(buffer);
          if (count == 0) report_.notes = passes_.notes();
          return count;
        });
  }

 private:
  void list_batches() {
    std::map<std::string, std::size_t> places;
    for (Row number = 0; number < document_.group_count(); ++number) {
      const bool together = upgrade_ || edits_.merge_processes || document_.is_one_group();
      const std::string key = together                       ? ""
                              : edits_.options.merge_threads ? document_.thread_alone(number).pid
                                                             : std::to_string(number);
      const std::size_t place = places.try_emplace(key, batches_.size()).first->second;
      if (place == batches_.size()) batches_.emplace_back();
      batches_[place].push_back(number);
    }
  }

  ThreadGroup edited_alone(Row number) {
    ThreadGroup group = document_.open(number);
    passes_.run(PassList::Stage::kOpening, group);
    for (StackTables& tables : group.stack_tables) tables.read_stacks(document_.budget());
    passes_.run(PassList::Stage::kAlone, group);
    for (const Thread* thread : threads_of(group.stack_tables)) note_kept(*thread);
    for (StackTables& tables : group.stack_tables)
      std::erase_if(tables.threads,
                    [&](const Thread& thread) { return thread.empty() && !is_needed(thread); });
    group.drop_idle_tables();
    if (upgrade_) upgrade_->convert(group);
    drop_unused_rows(group);
    return group;
  }

  void join(ThreadGroup& joined, ThreadGroup group) {
    if (upgrade_ && !joined.stack_tables.empty() && !group.stack_tables.empty()) make_room(joined);
    join_texts(joined, std::move(group));
    if (upgrade_) join_stack_tables(joined);
  }

  /// Threads mostly repeat each other's stacks, so equal rows are merged whenever the tables have doubled.
  void make_room(ThreadGroup& joined) {
    constexpr Row kWorthMerging = 4 << 20;
    Table& stacks = joined.stack_tables.front().stacks;
    if (stacks.size() >= kWorthMerging && stacks.size() / 2 >= stacks_when_merged_) {
      merge_equal_rows(joined);
      stacks_when_merged_ = stacks.size();
    }
    // Growing would copy them, and pages that stay unused cost nothing.
    for (const IndexColumn name : {column::kPrefix, column::kFrame})
      stacks.references(name).rows.reserve(std::min<std::size_t>(stack_count_, 2 * kWorthMerging));
  }

  void edit_joined(ThreadGroup& group) {
    if (upgrade_) {
      join_stack_tables(group);
      Upgrade::share(group);
    }
    passes_.run(PassList::Stage::kJoined, group);
    report_.names = passes_.demangled();
    merge_equal_rows(group);
    for (StackTables& tables : group.stack_tables) {
      for (const Site& site : naming_.demangler != nullptr ? sites_of(tables) : std::vector<Site>()) {
        if (site.library != kNone && site.detail.name == Detail::kAddress)
          report_.addresses.insert(site.key());
      }
    }
  }

  void note_kept(const Thread& thread) {
    found_anything_ |= edits_.selection.finds_anything_in(thread);
    saw_thread_ |= !thread.empty();
  }

  /// A counter is drawn only beside a thread, and the viewer refuses a profile without any.
  [[nodiscard]] bool is_needed(const Thread& thread) const {
    const Row last = document_.is_one_group() ? document_.thread_count() - 1 : batches_.back().back();
    return threads_with_tracks_.contains(thread.numbers.front()) ||
           (!saw_thread_ && thread.numbers.front() == last);
  }

  const Document& document_;
  const PassOptions& edits_;
  Naming naming_;
  EditReport& report_;
  PassList passes_;
  std::optional<Upgrade> upgrade_;

  std::set<Row> threads_with_tracks_;

  std::vector<std::vector<Row>> batches_;  // The groups that become each one.
  std::size_t next_batch_ = 0;
  std::size_t stack_count_ = 0;
  Row stacks_when_merged_ = 0;
  std::optional<ThreadGroup> waiting_;
  bool found_anything_ = false;
  bool saw_thread_ = false;
};

ThreadMap rehearse(Editor editor) {
  editor.plan();
  ThreadMap threads;
  while (std::optional<ThreadGroup> group = editor.next()) {
    for (const Thread* thread : threads_of(group->stack_tables)) threads.add(*thread);
  }
  return threads;
}

}  // namespace

void Contents::add(const Thread& thread) {
  *this += {1, thread.samples.size(), thread.markers.size(),
            thread.js_allocations.size() + thread.native_allocations.size()};
}

Contents& Contents::operator+=(const Contents& other) {
  threads += other.threads;
  samples += other.samples;
  markers += other.markers;
  allocations += other.allocations;
  return *this;
}

Contents contents_of(const Document& document) {
  Contents contents;
  for (Row number = 0; number < document.thread_count(); ++number)
    contents.add(document.thread_alone(number));
  return contents;
}

Planned edit_profile(const Document& document, const PassOptions& edits, Naming naming, EditReport& report,
                     Validate validate, SlabPacker* slabs) {
  if (document.thread_count() == 0) throw BadInput("it has no threads, so there is nothing to edit");
  const auto editor = std::make_shared<Editor>(document, edits, naming, report);
  Plan plan = editor->plan();
  if (!edits.scrub.any()) plan.slabs = slabs;  // A scrubber sees all that is written.
  if (!plan.is_one_group && (validate == Validate::kBeforeWriting || plan.needs_threads_early())) {
    EditReport unused;
    plan.threads = rehearse({document, edits, naming, unused});
  }
  const auto groups = std::make_shared<Lookahead>([editor] { return editor->next(); });
  plan.next_group = [groups] { return groups->next(); };
  return {editor->finish(write_profile(std::move(plan))), [groups] { groups->prepare(); }};
}

Planned name_profile(const Document& document, Naming naming, bool& changed) {
  const auto groups = std::make_shared<Lookahead>(
      [&document, &changed, naming, next = Row{0}]() mutable -> std::optional<ThreadGroup> {
        if (next == document.group_count()) return std::nullopt;
        ThreadGroup group = document.open(next++);
        changed |= name_functions(group, naming);
        return group;
      });
  Plan plan(document);
  if (naming.symbols != nullptr) plan.mark_symbolicated();
  plan.next_group = [groups] { return groups->next(); };
  return {write_profile(std::move(plan)), [groups] { groups->prepare(); }};
}

}  // namespace profilt
