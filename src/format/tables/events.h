#pragma once

// Tables whose rows happen in time: samples, allocations and counters' samples.

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "format/tables/table.h"

namespace profilt {

/// 1 where there is none. Throws DamagedProfile for one so large that sums could overflow.
std::vector<double> weights_of(Table& events);

/// Throws likewise, also for rows that were dropped, but holds nothing.
void check_weights(const Table& events);

/// Empty unless they were recorded.
std::vector<double> cpu_times_of(Table& events);

/// Empty unless each allocation and release has one.
std::vector<double> memory_addresses_of(Table& events);

/// Stacks, and how often their last function was called. Only gprof records that.
std::vector<std::pair<Row, std::uint64_t>> calls_of(Table& samples);

/// "samples", "ms" or "bytes".
std::string unit_of(const Table& samples);

/// To the nanosecond, as the viewer rounds, since adding and subtracting leave noise that is long to print.
double rounded_time(double ms);

/// In milliseconds, whether they are stored as such or as differences.
std::vector<double> times_of(Table& events);
void set_times(Table& events, const std::vector<double>& times);

/// After rows that had `times` were put in `order`: differences no longer add up to them.
void restore_times(Table& events, std::vector<double> times, const std::vector<Row>& order);

/// Where rows say which thread they came from, by a number.
void change_thread_ids(Table& events, const std::function<double(double)>& change);

/// As Table::keep, but the rows that are left keep their times.
void keep_events(Table& events, const RowMask& mask);

}  // namespace profilt
