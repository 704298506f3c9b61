#include "model/import/model_writer.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace profilt {
namespace {

using Json = nlohmann::ordered_json;

// What samply 0.13 writes. The viewer upgrades old versions, but refuses those newer than itself.
constexpr int kProcessedVersion = 49;
constexpr int kGeckoVersion = 24;

/// Turns rows into the format's object of columns. Each of `constants` becomes a column of one value.
Json table(const std::vector<std::string>& columns, const std::vector<Json>& rows = {},
           const Json& constants = Json::object()) {
  Json result = {{"length", rows.size()}};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    Json& column = result[columns[i]] = Json::array();
    for (const Json& row : rows) column.push_back(row[i]);
  }
  for (const auto& constant : constants.items()) result[constant.key()] = Json(rows.size(), constant.value());
  return result;
}

Json function_table(const Model& model, std::vector<std::string>& strings) {
  const auto add_string = [&](const std::string& text) {
    strings.push_back(text);
    return Json(strings.size() - 1);
  };
  std::vector<Json> rows;
  rows.reserve(model.functions.size());
  for (const Model::Function& function : model.functions) {
    // The viewer merges functions that differ in nothing, so the row number keeps namesakes apart.
    rows.push_back(
        {add_string(function.name), function.file.empty() ? Json() : add_string(function.file), rows.size()});
  }
  return table({"name", "fileName", "columnNumber"}, rows,
               {{"isJS", false}, {"relevantForJS", false}, {"resource", -1}, {"lineNumber", nullptr}});
}

Json frame_table(const Model& model) {
  std::vector<Json> rows;
  rows.reserve(model.frames.size());
  for (const Model::Frame& frame : model.frames)
    rows.push_back({frame.function, frame.line == 0 ? Json() : Json(frame.line)});
  return table({"func", "line"}, rows,
               {{"address", -1},
                {"inlineDepth", 0},
                {"category", 0},
                {"subcategory", 0},
                {"nativeSymbol", nullptr},
                {"innerWindowID", nullptr},
                {"implementation", nullptr},
                {"column", nullptr}});
}

Json stack_table(const Model& model) {
  // By columns, since folded stacks can be millions.
  Json parents = Json::array();
  Json frames = Json::array();
  for (const Model::Stack& stack : model.stacks) {
    parents.push_back(stack.parent == Model::kNone ? Json() : Json(stack.parent));
    frames.push_back(stack.frame);
  }
  Json stacks = {{"length", model.stacks.size()}};
  stacks.emplace("prefix", std::move(parents));
  stacks.emplace("frame", std::move(frames));
  for (const char* column : {"category", "subcategory"}) stacks.emplace(column, Json(model.stacks.size(), 0));
  return stacks;
}

Json sample_table(const Model::Thread& thread, const std::string& unit) {
  const bool is_time = unit == "seconds";
  std::vector<Json> rows;
  double time = 0;
  for (const Model::Sample& sample : thread.samples) {
    // Through whole nanoseconds, so that 0.07 s is exactly 70 ms.
    const double weight = is_time ? std::round(sample.weight * 1e9) / 1e6 : sample.weight;
    rows.push_back({sample.stack, time, weight});
    time += is_time ? std::abs(weight) : 1;
  }
  Json samples = table({"stack", "time", "weight"}, rows);
  samples["weightType"] = is_time ? "tracing-ms" : "samples";
  return samples;
}

Json thread_object(const Model& model, std::size_t index) {
  std::vector<std::string> strings;
  const Json functions = function_table(model, strings);
  return {{"name", model.threads[index].name},
          {"processName", model.threads[index].name},
          {"isMainThread", index == 0},
          {"pid", "1"},
          {"tid", std::to_string(index + 1)},
          {"processType", "default"},
          {"processStartupTime", 0},
          {"processShutdownTime", nullptr},
          {"registerTime", 0},
          {"unregisterTime", nullptr},
          {"pausedRanges", Json::array()},
          {"frameTable", frame_table(model)},
          {"funcTable", functions},
          {"markers", table({"category", "data", "endTime", "name", "phase", "startTime"})},
          {"nativeSymbols", table({"address", "functionSize", "libIndex", "name"})},
          {"resourceTable", table({"lib", "name", "host", "type"})},
          {"samples", sample_table(model.threads[index], model.unit)},
          {"stackTable", stack_table(model)},
          {"stringArray", strings}};
}

}  // namespace

std::string write_profile(const Model& model, std::string_view title) {
  const Json category = {{"name", "Other"}, {"color", "yellow"}, {"subcategories", Json::array({"Other"})}};
  const Json meta = {{"preprocessedProfileVersion", kProcessedVersion},
                     {"version", kGeckoVersion},
                     {"product", std::string(title) + " (" + model.unit + ")"},
                     {"interval", 1},
                     {"startTime", 0},
                     {"processType", 0},
                     {"categories", Json::array({category})},
                     {"markerSchema", Json::array()},
                     {"symbolicated", true},
                     {"symbolicationNotSupported", true},
                     {"usesOnlyOneStackType", true},
                     {"sourceCodeIsNotOnSearchfox", true}};
  Json profile = {{"meta", meta}, {"libs", Json::array()}, {"threads", Json::array()}};
  for (std::size_t i = 0; i < model.threads.size(); ++i)
    profile["threads"].push_back(thread_object(model, i));
  return profile.dump() + '\n';
}

}  // namespace profilt
