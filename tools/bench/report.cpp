#include "bench/report.hpp"

#include "support/failure.hpp"
#include "support/json.hpp"

namespace pgfx::tools::bench {
namespace {

// A wrong picture earns no ratio, and so no mean either.
using Ratio = std::optional<double>;
using RatioOf = std::function<Ratio(const Race&)>;

RatioOf ratio_of(size_t entrant) {
    return [entrant](const Race& race) {
        const Result& first = race.results[0];
        const Result& result = race.results[entrant];
        return first.fault.empty() && result.fault.empty() ? Ratio(result.median_ms / first.median_ms) : std::nullopt;
    };
}

Ratio fastest_rival_ratio(const Race& race) {
    Ratio least;
    for (size_t entrant = 1; entrant < race.results.size(); ++entrant) {
        if (const Ratio ratio = ratio_of(entrant)(race)) {
            least = std::min(least.value_or(*ratio), *ratio);
        }
    }
    return least;
}

Ratio geometric_mean(const std::vector<Race>& races, const RatioOf& ratio_in) {
    double sum = 0;
    for (const Race& race : races) {
        const Ratio ratio = ratio_in(race);
        if (!ratio) {
            return std::nullopt;
        }
        sum += std::log(*ratio);
    }
    return std::exp(sum / static_cast<double>(races.size()));
}

Json json_of(const std::optional<double>& value) {
    return value ? Json(*value) : Json();
}

Json race_json(const std::vector<Entrant>& entrants, const Race& race) {
    std::vector<Json> results;
    for (size_t index = 0; index < entrants.size(); ++index) {
        const Result& result = race.results[index];
        results.push_back(Json::object({{"backend", entrants[index].backend},
                                        {"median_ms", result.median_ms},
                                        {"min_ms", result.min_ms},
                                        {"ratio", json_of(ratio_of(index)(race))},
                                        {"first_frame_ms", result.first_frame_ms},
                                        {"record_ns_per_draw", result.record_ns_per_draw},
                                        {"hash", result.hash},
                                        {"psnr", json_of(result.psnr)},
                                        {"picture_ok", result.fault.empty()}}));
    }
    return Json::object({{"name", race.name}, {"draws", race.draws}, {"results", results}});
}

using Row = std::vector<std::string>;

std::string ratio_text(const Ratio& ratio) {
    return ratio ? fmt::format("{:.2f}x", *ratio) : "-";
}

// `cell` gives an entrant's time, and `ratio` boils a ratio down to the row's.
Row make_row(const std::string& heading, size_t entrants, const std::function<std::string(size_t)>& cell,
             const std::function<std::string(const RatioOf&)>& ratio) {
    Row row = {printable(heading), cell(0)};
    for (size_t entrant = 1; entrant < entrants; ++entrant) {
        row.insert(row.end(), {cell(entrant), ratio(ratio_of(entrant))});
    }
    if (entrants > 2) {
        row.push_back(ratio(fastest_rival_ratio));
    }
    return row;
}

void print_rows(const std::vector<Row>& rows) {
    std::vector<size_t> widths(rows[0].size());
    for (const Row& row : rows) {
        for (size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    for (const Row& row : rows) {
        fmt::print("{:<{}}", row[0], widths[0]);
        for (size_t column = 1; column < row.size(); ++column) {
            fmt::print("  {:>{}}", row[column], widths[column]);
        }
        fmt::print("\n");
    }
}

} // namespace

void print_table(const std::vector<Entrant>& entrants, const std::vector<Race>& races, const Settings& settings) {
    const size_t count = entrants.size();
    for (const Entrant& entrant : entrants) {
        const pgfx_adapter_info adapter = entrant.device.info().adapter;
        fmt::print("{}\n", printable(fmt::format("{}: {}; {}", entrant.backend, adapter.name, adapter.driver)));
    }
    fmt::print("\nMedian milliseconds a frame at {}x{}{}\n\n", settings.size.width, settings.size.height,
               count > 1 ? "; a ratio above 1 means that the first backend is the faster." : ".");

    const auto name = [&](size_t entrant) { return printable(entrants[entrant].backend); };
    std::vector<Row> rows = {make_row("scene", count, name, [](const RatioOf&) { return "ratio"; })};
    if (count > 2) {
        rows[0].back() = "least ratio";
    }
    for (const Race& race : races) {
        const auto time = [&](size_t entrant) {
            const Result& result = race.results[entrant];
            return fmt::format("{}{:.2f}", result.fault.empty() ? "" : "(wrong) ", result.median_ms);
        };
        rows.push_back(make_row(race.name, count, time, [&](const RatioOf& ratio) { return ratio_text(ratio(race)); }));
    }
    const auto mean_time = [&](size_t entrant) {
        const auto time = [entrant](const Race& race) { return race.results[entrant].median_ms; };
        return fmt::format("{:.2f}", *geometric_mean(races, time));
    };
    rows.push_back(make_row("geometric mean", count, mean_time,
                            [&](const RatioOf& ratio) { return ratio_text(geometric_mean(races, ratio)); }));
    print_rows(rows);
}

void print_json(const std::vector<Entrant>& entrants, const std::vector<Race>& races, const Settings& settings) {
    std::vector<Json> backends;
    for (size_t index = 0; index < entrants.size(); ++index) {
        const pgfx_adapter_info adapter = entrants[index].device.info().adapter;
        backends.push_back(Json::object({{"backend", entrants[index].backend},
                                         {"adapter", adapter.name},
                                         {"driver", adapter.driver},
                                         {"mean_ratio", json_of(geometric_mean(races, ratio_of(index)))}}));
    }
    std::vector<Json> scenes;
    scenes.reserve(races.size());
    for (const Race& race : races) {
        scenes.push_back(race_json(entrants, race));
    }
    Json::object({{"width", settings.size.width},
                  {"height", settings.size.height},
                  {"scale", settings.scale},
                  {"startup_ms", races[0].results[0].first_frame_at_ms},
                  {"peak_memory_mib", races.back().peak_memory_mib},
                  {"mean_least_ratio", json_of(geometric_mean(races, fastest_rival_ratio))},
                  {"backends", backends},
                  {"scenes", scenes}})
        .print();
}

} // namespace pgfx::tools::bench
