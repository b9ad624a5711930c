// Plays a capture's records on one device, through the API, which validates them all again. Where the capture changes
// backend the player does not: it makes the objects a second time, as the frontend did.
#pragma once

#include "replay/command_player.hpp"
#include "replay/survey.hpp"

namespace pgfx::tools::replay {

class Player {
public:
    // The device must outlive it.
    Player(pgfx_device device, const Survey& survey, Timestamps timestamps = Timestamps::written);

    // It does not wait for frames. What fails throws a Failure or a pgfx::Error.
    void play(const Place& place, wire::Reader& record);

    // Those of a captured device, which must be open.
    Objects& objects(uint32_t device) { return find_device(device).objects; }

    // What became of the calls that failed when they were captured.
    const std::vector<std::string>& notes() const { return notes_; }

private:
    class CallPlayer;

    struct Window {
        pgfx_format format = PGFX_FORMAT_NONE;
        std::string label;
    };

    // A captured device, while it is open.
    struct OpenDevice {
        explicit OpenDevice(pgfx_device device) : objects(device) {}

        Objects objects;
        std::map<uint64_t, Window> windows;
        uint64_t frames_before = 0; // The capture's count of frames, less the device's own.
    };

    OpenDevice& find_device(uint32_t device);
    void play_failed(const Place& place, wire::Reader& record, pgfx_result result);

    pgfx_device device_;
    pgfx_features features_ = 0;
    const Survey& survey_;
    Timestamps timestamps_;
    std::map<uint32_t, OpenDevice> devices_;
    std::vector<std::string> notes_;
};

// What a device needs to play the capture. The file may ask for more time, but only the caller can allow more memory.
// `memory_budget` is as in the descriptor.
pgfx_device_desc device_for(const CaptureSource& source, const Survey& survey, uint64_t memory_budget);

// Surveys a capture, plays all of it and waits for the device.
Survey play_capture(const CaptureSource& source, pgfx_device device);

} // namespace pgfx::tools::replay
