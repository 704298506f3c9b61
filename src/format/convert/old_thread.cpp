#include <memory>

#include "format/convert/conversion.h"
#include "json/spelling.h"

namespace profilt {
namespace {

using json::fixed_text;
using json::Value;

void read_stacks(OldThread& thread) {
  const bool frames_have_categories =
      thread.conversion.gecko || thread.object["frameTable"]["category"].exists();
  thread.is_return.resize(thread.frames.size());
  for (RowReader rows = thread.rows_of("stackTable"); rows.next();) {
    thread.parents.push_back(thread.backtrace(rows.optional_index("prefix", thread.parents.size())));
    OldFrame& frame =
        thread.frames[thread.stack_frames.emplace_back(rows.index("frame", thread.frames.size()))];
    // These otherwise repeat the frame's.
    const Row category = json::to_index(rows["category"]);
    const Row subcategory = json::to_index(rows["subcategory"]);
    if (frames_have_categories || category >= thread.conversion.categories.size()) continue;
    frame.category = category;
    frame.subcategory = subcategory < json::kBadIndex ? subcategory : 0;
  }
}

/// A return address lies after its call, and so perhaps in another line or function. It is moved back by one.
/// Where a sample hit that very address, the sample gets a new stack and frame, so that no row is renumbered.
class ReturnAddresses {
 public:
  explicit ReturnAddresses(OldThread& thread) : thread_(thread) {
    const bool are_moved = !thread.conversion.gecko && !thread.conversion.is_before(0, 38);
    for (Row row = 0; row < thread.frames.size(); ++row) {
      thread.is_return[row] = thread.is_return[row] && !are_moved && thread.frames[row].address > 0;
      if (thread.is_return[row]) --thread.frames[row].address;
    }
  }

  Row sampled(Row stack) {
    if (stack == kNone || !thread_.is_return[thread_.stack_frames[stack]]) return stack;
    const auto [exact, fresh] = stacks_.try_emplace(stack, static_cast<Row>(thread_.parents.size()));
    if (fresh) {
      thread_.parents.push_back(thread_.parents[stack]);
      thread_.stack_frames.push_back(exact_frame(thread_.stack_frames[stack]));
    }
    return exact->second;
  }

 private:
  Row exact_frame(Row frame) {
    const auto [exact, fresh] = frames_.try_emplace(frame, static_cast<Row>(thread_.frames.size()));
    if (fresh) ++thread_.frames.emplace_back(thread_.frames[frame]).address;
    return exact->second;
  }

  OldThread& thread_;
  std::map<Row, Row> stacks_;
  std::map<Row, Row> frames_;
};

/// Samples or allocations, with those of the columns `others` that they have.
void convert_events(OldThread& thread, const std::string& table_key,
                    std::initializer_list<const char*> others, const std::function<Row(Row)>& convert_stack) {
  RowReader rows = thread.rows_of(table_key);
  const std::string_view weight =
      thread.conversion.is_before(0, 29) && rows.has("duration") ? "duration" : "weight";
  std::vector<std::string> keys{"stack", "time", "weight"};
  std::copy_if(others.begin(), others.end(), std::back_inserter(keys),
               [&](const char* key) { return rows.has(key); });
  const std::size_t stacks = thread.parents.size();
  ColumnWriter table = copy_rows(rows, keys, [&](std::string_view key) -> Cell {
    if (key == "stack") return convert_stack(rows.optional_index(key, stacks));
    if (key == "time" && thread.process.offset_ms != 0)
      return shifted(rows.number(key), thread.process.offset_ms);
    return rows[key == "weight" ? weight : key];
  });
  const bool are_samples = table_key == "samples";
  if (are_samples) table.drop_if_null({"weight", "threadCPUDelta", "argumentValues"});
  const std::string unit = thread.object[table_key]["weightType"].string();
  table.set("weightType", json::quoted(!unit.empty() ? unit : are_samples ? "samples" : "bytes"));
  table.set("weight", "null");
  thread.changes[table_key] = std::move(table).print();
}

void print_stacks(OldThread& thread) {
  ColumnWriter frames({"func", "address", "nativeSymbol", "category", "subcategory", "implementation",
                       "innerWindowID", "line", "column", "inlineDepth"});
  for (const OldFrame& each : thread.frames) {
    frames.add_row({each.func, each.address, each.native_symbol, each.category, each.subcategory,
                    each.implementation, each.window, each.line, each.column, each.inline_depth});
  }
  ColumnWriter stacks({"prefix", "frame"});
  for (Row row = 0; row < thread.parents.size(); ++row)
    stacks.add_row({thread.parents[row], thread.stack_frames[row]});
  thread.changes["frameTable"] = std::move(frames).print();
  thread.changes["stackTable"] = std::move(stacks).print();
}

void describe_life(OldThread& thread) {
  const Value object = thread.object;
  const Value process = thread.process.object;
  const bool gecko = thread.conversion.gecko;
  const auto set_time = [&](const char* key, Value stored, double otherwise) {
    thread.changes[key] =
        fixed_text(json::number_text(shifted(stored.number().value_or(otherwise), thread.process.offset_ms)));
  };
  set_time("processStartupTime", object["processStartupTime"], 0);
  set_time("processShutdownTime", gecko ? process["meta"]["shutdownTime"] : object["processShutdownTime"],
           json::kNull);
  set_time("registerTime", object["registerTime"], 0);
  set_time("unregisterTime", object["unregisterTime"], json::kNull);
  std::vector<std::string> pauses = elements_of((gecko ? process : object)["pausedRanges"].json());
  for (std::string& text : pauses) {
    Members pause(text);
    pause.shift({"startTime", "endTime"}, thread.process.offset_ms);
    text = pause.json();
  }
  thread.changes["pausedRanges"] = fixed_text(array_text(pauses));
}

void describe_identity(OldThread& thread, Row number) {
  const Value object = thread.object;
  const Conversion& conversion = thread.conversion;
  std::string name = object["name"].string();
  if (!object["processType"].exists()) {
    const bool is_tab = name == "Content" && conversion.is_before(4, 1);
    thread.changes["processType"] = fixed_text(json::quoted(is_tab             ? "tab"
                                                            : name == "Plugin" ? "plugin"
                                                                               : "default"));
    if (is_tab) name = "GeckoMain";
  }
  if (name == "Java Main Thread" && conversion.is_before(0, 37)) name = "AndroidUI (JVM)";
  const Value pid = object["pid"];
  const bool looks_main = !pid.number() || pid.json() == object["tid"].string();
  thread.changes["name"] = fixed_text(json::quoted(name));
  thread.changes["pid"] = fixed_text(pid_of(object, number));
  thread.changes["isMainThread"] =
      fixed_text(name == "GeckoMain" || (!conversion.gecko && looks_main) ? "true" : "false");
}

}  // namespace

std::string pid_of(Value thread, Row number) {
  const std::string pid = thread["pid"].label();
  return json::quoted(pid.empty() ? "Unknown Process " + std::to_string(number + 1) : pid);
}

SourcePtr convert_thread(Conversion& conversion, const RecordedProcess& process, Row number_in_process) {
  OldThread thread{conversion, process, process.threads[number_in_process]};
  const Value object = thread.object;
  convert_functions(thread);
  read_stacks(thread);
  convert_markers(thread);
  for (const char* key : {"jsAllocations", "nativeAllocations"}) {
    if (!object[key].is(json::Kind::kObject)) continue;
    convert_events(thread, key,
                   {"className", "typeName", "coarseType", "inNursery", "memoryAddress", "threadId"},
                   [&](Row stack) { return thread.backtrace(stack); });
  }
  ReturnAddresses returns(thread);
  convert_events(thread, "samples",
                 {"eventDelay", "responsiveness", "threadCPUDelta", "argumentValues", "threadId"},
                 [&](Row stack) { return returns.sampled(stack); });
  print_stacks(thread);
  describe_life(thread);
  describe_identity(thread, process.first_thread + number_in_process);

  json::Changes& changes = thread.changes;
  if (object["jsTracerEvents"].exists()) conversion.left_out.insert("jsTracerEvents");
  if (object["tracedValues"].exists())
    changes["tracedValuesBuffer"] = [object] { return object["tracedValues"].open(); };
  for (const char* key : {"libs", "stringTable", "tracedValues", "jsTracerEvents"}) changes[key] = nullptr;
  const auto strings = std::make_shared<const Strings>(std::move(thread.strings));
  changes["stringArray"] = [strings] { return strings->print(); };
  changes[std::string(kKeptSymbols)] = nullptr;
  if (strings->has_symbols())
    changes[std::string(kKeptSymbols)] = [strings] { return strings->print_symbols(); };
  return json::changed(object, changes);
}

}  // namespace profilt
