#include <algorithm>
#include <random>
#include <set>
#include <sstream>

#include "cli/short_name.h"
#include "cli/top_text.h"
#include "format/profile_builder.h"
#include "model/read_profile.h"
#include "support/catch.h"
#include "support/program.h"
#include "support/reading_of.h"
#include "support/run.h"
#include "text/name_parts.h"
#include "views/changes.h"
#include "views/folded.h"

namespace profilt::test {
namespace {

using Index = Model::Index;
using Stacks = std::vector<std::vector<std::string>>;

/// One sample for each stack, root first. A name may be followed by `!` and its library.
Model model_of(const Stacks& stacks) {
  Model model{.threads = {{.name = "main"}}};
  std::vector<std::string> seen;
  for (const auto& stack : stacks) {
    Index parent = Model::kNone;
    for (const std::string& name : stack) {
      const auto index = static_cast<Index>(std::find(seen.begin(), seen.end(), name) - seen.begin());
      if (index == seen.size()) {
        seen.push_back(name);
        const std::size_t mark = name.find('!');
        model.functions.push_back(
            {name.substr(0, mark), mark == std::string::npos ? "" : name.substr(mark + 1)});
        model.frames.push_back({index});
      }
      model.stacks.push_back({parent, index});
      parent = static_cast<Index>(model.stacks.size() - 1);
    }
    model.threads[0].samples.push_back({parent});
  }
  return model;
}

std::string folded(const Stacks& stacks, const SelectOptions& filters = {}) {
  const Model whole = model_of(stacks);
  ProfileBuilder profile({"test"});
  for (const Model::Function& function : whole.functions)
    profile.add_frame(profile.add_function({function.name, function.lib}));
  std::vector<Row> rows;
  rows.reserve(whole.stacks.size());
  for (const Model::Stack& stack : whole.stacks)
    rows.push_back(profile.add_stack(stack.parent == kNone ? kNone : rows[stack.parent], stack.frame));
  const Row thread = profile.add_thread({"main"});
  for (const Model::Sample& sample : whole.threads[0].samples)
    profile.add_sample(thread, {rows[sample.stack]});
  const Model model = model_of_json(std::move(profile).finish(), filters);
  std::string text;
  std::vector<std::string> notes;
  write_folded(
      model, [&](std::string_view piece) { text += piece; }, notes);
  return text;
}

TEST_CASE("every view warns when many stacks lost their roots, but not of stacks under a label") {
  nlohmann::json profile = raw_profile({{"name", "busy"}}, {1, 2, 3}, 75);
  profile["shared"]["stackTable"] = {{"length", 4}, {"frame", {0, 1, 2, 1}}, {"prefixOffset", {0, 1, 1, 0}}};
  const auto said = [&](const char* view) { return run_profilt({view, "-"}, profile.dump()).err; };
  CHECK_THAT(said("top"), !Has("cut off"));
  profile["threads"][0]["samples"]["stack"][0] = 3;
  for (const char* view : {"top", "folded"}) CHECK_THAT(said(view), Has("50% of the stacks are cut off"));
  profile["shared"]["funcTable"]["flags"][0] = 0;
  CHECK_THAT(said("top"), !Has("cut off"));
}

TEST_CASE("counting by node equals counting by sample") {
  std::mt19937 random(GENERATE(1U, 2U, 3U, 4U, 5U));
  const auto below = [&](std::size_t limit) { return static_cast<Index>(random() % limit); };
  Model model = model_of({{"a", "b", "c", "d", "e", "f"}});
  while (model.stacks.size() < 300)
    model.stacks.push_back({below(20) == 0 ? Model::kNone : below(model.stacks.size()), below(6)});
  for (int i = 0; i < 200; ++i) model.threads[0].samples.push_back({below(300), below(7) - 2.0});

  std::vector<Cost> expected(6);
  for (const Model::Sample& sample : model.threads[0].samples) {
    expected[model.stacks[sample.stack].frame].self += sample.weight;
    std::set<Index> distinct;
    for (Index i = sample.stack; i != Model::kNone; i = model.stacks[i].parent)
      distinct.insert(model.stacks[i].frame);
    for (const Index function : distinct) expected[function].total += sample.weight;
  }
  const Costs costs = count_keys(model, function_keys(model), 6);
  for (std::size_t i = 0; i < 6; ++i) {
    CHECK(costs.by_key[i].self == expected[i].self);
    CHECK(costs.by_key[i].total == expected[i].total);
  }
}

TEST_CASE("a very deep stack is counted") {
  const Model model = model_of({std::vector<std::string>(200'000, "f")});
  CHECK(rank_functions(reading_of(model)).rows.at(0).cost.total == 1);
}

TEST_CASE("filters mean what they mean in pprof") {
  const Stacks stacks = {{"m", "a", "b"}, {"m", "b"}, {"m", "c!libz"}, {"b"}};
  CHECK(folded(stacks, {.focus = {"^a"}}) == "m;a;b 1\n");
  CHECK(folded(stacks, {.focus = {"libz"}}) == "m;c 1\n");
  CHECK(folded(stacks, {.ignore = {"^b"}}) == "m;c 1\n");
  CHECK(folded(stacks, {.hide = {"^[ac]"}}) == "b 1\nm;b 2\nm 1\n");
  CHECK(folded(stacks, {.focus = {"^b"}, .hide = {"^b"}}) == "m;a 1\nm 1\n");
  CHECK(folded(stacks, {.threads = {"worker"}}).empty());
}

TEST_CASE("hiding the runtime charges callers and loses no sample") {
  CHECK(folded({{"A.f", "<apply/2>", "A.g", "lean_dec_ref_cold", "_GI___libc_free", "0x97!libc.so.6"},
                {"A.f", "__gmpz_add"},
                {"lean_whnf", "lean_del_core"},
                {"A.f", "read!libc.so.6"},
                {"lean_main", "malloc"}},
               {.hide_runtime = true}) == "A.f;A.g 1\nA.f;read 1\nA.f 1\nlean_whnf 1\nmalloc 1\n");
}

TEST_CASE("folded names cannot be misread") {
  CHECK(folded({{"[u8; 4]", "a\nb\x1b", "", "path 3"}}) == "[u8: 4];a b;(unnamed);path_3 1\n");
}

Ranking changes_between(const Model& base, const Model& now) {
  Changes changes(Grouping::kFunction);
  for (const auto& [side, read] : {std::pair(Side::kBase, reading_of(base)), {Side::kNew, reading_of(now)}})
    changes.end_run(side, read([&](const SampleBatch& batch) { changes.count(batch); }), read);
  Ranking ranking = changes.rank(false);
  sort_rows(ranking);
  return ranking;
}

TEST_CASE("a comparison pairs functions across a renamed program") {
  const Ranking ranking = changes_between(model_of({{"same!old"}, {"gone!old"}, {"f!old"}}),
                                          model_of({{"same!new"}, {"f!new"}, {"f!new"}, {"f!new"}}));
  REQUIRE(ranking.rows.size() == 3);
  CHECK(ranking.rows[0].cost.self == 2);
  CHECK(ranking.rows[1].cost.self == -1);
  CHECK(ranking.rows[2].cost.self == 0);
  CHECK_THAT(cli::top_table(ranking, 9, 0), Has("+2  +66.7%"));
}

TEST_CASE("a sample counts once for namesakes in libraries that only one side has") {
  const Ranking ranking =
      changes_between(model_of({{"f!old"}}), model_of({{"f!new", "f!newer"}, {"f!new"}, {"f!newer"}}));
  REQUIRE(ranking.rows.size() == 1);
  CHECK(ranking.rows[0].cost.total == 2);
}

TEST_CASE("a long name loses its template arguments before its method") {
  const std::string name =
      "void std::vector<std::pair<int, long>, std::allocator<int> >::emplace_back<int&>(int&, char const*) "
      "const";
  CHECK(cli::short_name(name, 70) == "void std::vector<…>::emplace_back<…>(int&, char const*) const");
  CHECK(cli::short_name(name, 40) == "void std::vector<…>::emplace_back<…>(…)");
  CHECK(cli::short_name(name, 24) == "std…::emplace_back<…>(…)");
  CHECK(cli::short_name("<alloc::vec::Vec<tiles::Tile, Global> as core::ops::Drop>::drop::{closure#0}", 64) ==
        "<alloc::vec::Vec<…> as core::ops::Drop>::drop::{closure#0}");
  for (std::size_t width = 8; width < name.size(); ++width) {
    CAPTURE(width);
    CHECK(cli::width_of(cli::short_name(name, width)) <= width);
    if (width > 20) CHECK_THAT(cli::short_name(name, width), Has("emplace_back"));
  }
}

TEST_CASE("a return type is never shortened into a class") {
  for (const std::string type :
       {"std::vector<int, std::allocator<int> >", "(anonymous namespace)::Vector const&",
        "std::enable_if<((sizeof (int))>(2)), Vector>::type", "std::enable_if<(1)<(2), Vector>::type",
        "decltype (vector(1))"}) {
    const std::string name = type + " geometry::Polygon::corners<int>(int) const";
    for (std::size_t width = 8; width < 36; ++width) {
      CAPTURE(name, width);
      CHECK(cli::short_name(name, width) ==
            cli::short_name("void geometry::Polygon::corners<int>(int) const", width));
    }
  }
  for (const char* name : {"A::f(int) const::{lambda()#1}::operator()", "<T as a::B>::f", "A::operator new",
                           "(anonymous namespace)::f", "A::operator std::vector<int>"})
    CHECK(without_return_type(name) == name);
  CHECK(without_return_type("a::operators b::f<int>") == "b::f<int>");
}

TEST_CASE("the table fits the terminal and cannot command it") {
  const Model model = model_of({{"\x1b[2J", std::string(500, 'x') + "!libc.so.6"}});
  std::istringstream lines(cli::top_table(rank_functions(reading_of(model)), 9, 60));
  for (std::string line; std::getline(lines, line);) {
    CHECK(std::count_if(line.begin(), line.end(), [](char c) { return (c & 0xc0) != 0x80; }) <= 60);
    CHECK(line.find('\x1b') == std::string::npos);
  }
}

}  // namespace
}  // namespace profilt::test
