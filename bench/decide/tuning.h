// Choosing a thread count. The rows are one input's, summarised, by ascending thread count from 1.
// A budget of NaN means that there is none.
#pragma once

#include "bench/measure/session.h"

// Every count on a small machine, and about two for each doubling on a large one.
axis thread_counts_to_try(uint32_t cores, uint32_t instances);

// The index of the row to recommend.
size_t choose_threads(const result_row *rows, size_t count, double budget_ms);

// Whether a row is worth measuring again beside the chosen one, itself included.
bool is_rival(const result_row *rows, size_t count, size_t chosen, size_t index);

// Whether fresh measurements bear the choice out. Rows with no repetitions were not measured again.
bool is_confirmed(const result_row *rows, const result_row *fresh, size_t count, size_t chosen,
                  double budget_ms);

// All but the confirmation.
tuning describe_choice(const result_row *rows, size_t count, size_t chosen, double budget_ms,
                       uint32_t instances);

double amdahl_speedup(double serial_fraction, uint32_t threads);
