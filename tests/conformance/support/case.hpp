// How a case is declared. The worker turns each into a Boost.Test case.
//
//     CASE(buffer, new_contents_are_zero, no_features) { ... test ... }
//     TABLE(blend, factor, rows, draws) { ... test, row ... }
//
// These are named "buffer/new_contents_are_zero" and "blend/factor/ROW". A case is skipped unless the backend claims
// the features; it may ask for more with Test::require.
#pragma once

#include "support/test.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace conformance {

struct Case {
    std::string name;
    pgfx_features features;
    void (*run)(Test& test, size_t row);
    size_t row;
};

// Every declared case, in no particular order.
std::vector<Case>& all_cases();

// Ends the process with a device open and a frame in flight. A case starts this program again to have that done.
[[noreturn]] void exit_while_busy(const std::string& backend);

inline constexpr pgfx_features no_features = 0;
inline constexpr pgfx_features draws = PGFX_FEATURE_DRAW;
inline constexpr pgfx_features computes = PGFX_FEATURE_COMPUTE | PGFX_FEATURE_STORAGE_BUFFERS;

// A row for a table of one value.
template <class Value>
struct Named {
    const char* name;
    Value value;
};

// The rows for the tables of formats: those that `applies` accepts.
std::vector<pgfx_format> formats_where(bool (*applies)(const pgfx_format_info& info));

std::string row_name(pgfx_format format);

template <class Row>
std::string row_name(const Row& row) {
    return row.name;
}

template <class Rows>
bool add_table(const char* name, const Rows& rows, pgfx_features features, void (*run)(Test&, size_t)) {
    for (size_t row = 0; row < std::size(rows); ++row) {
        all_cases().push_back({name + row_name(rows[row]), features, run, row});
    }
    return true;
}

bool add_case(const char* name, pgfx_features features, void (*run)(Test&, size_t));

} // namespace conformance

#define CASE(group, name, features)                                                                                    \
    void group##_##name(Test& test, size_t);                                                                           \
    const bool added_##group##_##name = add_case(#group "/" #name, features, group##_##name);                          \
    void group##_##name(Test& test, size_t)

#define TABLE(group, name, rows, features)                                                                             \
    void group##_##name(Test& test, decltype(std::as_const(rows)[0]) row);                                             \
    const bool added_##group##_##name = add_table(#group "/" #name "/", rows, features,                                \
                                                  [](Test& test, size_t row) { group##_##name(test, (rows)[row]); });  \
    void group##_##name(Test& test, decltype(std::as_const(rows)[0]) row)
