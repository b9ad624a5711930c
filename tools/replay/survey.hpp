// A first reading of a whole capture. It refuses a damaged one before anything is played, and finds what playing must
// know beforehand.
#pragma once

#include "replay/capture_reader.hpp"

#include <functional>
#include <map>
#include <string>

namespace pgfx::tools::replay {

// One layer of one level of a texture, as the capture names it.
struct Picture {
    uint32_t device = 0;
    pgfx_texture texture{};
    uint32_t level = 0;
    uint32_t layer = 0;
    uint64_t after_record = 0; // When to read it.
};

struct CapturedDevice {
    std::string backend;
    std::string adapter;
    std::string driver;
    std::string application;
};

struct Survey {
    uint64_t records = 0;
    bool whole = false;
    uint32_t time_limit_ms = 0; // The longest of any device.
    std::vector<CapturedDevice> devices;
    std::vector<std::optional<Picture>> frames; // Frame N is at N - 1. They are counted across devices.
    std::map<uint64_t, pgfx_result> failures;   // By the number of the record.
};

// With a label, each frame's picture is the newest texture that has it. Otherwise it is the window's image; else the
// first colour texture that the program reads before the next frame; else the last that the frame leaves written.
Survey survey_capture(const CaptureSource& source, const std::string& label = {});

struct Place {
    uint64_t record = 0;
    uint64_t frame = 1; // The one that this record ends, or else the next to end.
};

// Calls `visit` for each record that the survey saw, until it returns false. A failure is given the place.
void for_each_record(const CaptureSource& source, const Survey& survey,
                     const std::function<bool(const Place&, wire::Reader&)>& visit);

} // namespace pgfx::tools::replay
