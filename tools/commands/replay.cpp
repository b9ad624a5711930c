#include "commands/commands.hpp"
#include "replay/comparison.hpp"
#include "replay/frame_choice.hpp"
#include "replay/listing.hpp"
#include "replay/texels.hpp"
#include "support/devices.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"
#include "support/process.hpp"
#include "support/statistics.hpp"

#include <cstring>
#include <filesystem>
#include <fstream>

namespace pgfx::tools {
namespace {

using namespace replay;

struct Options {
    std::string file;
    std::string backend;
    std::string output;
    std::string texture;
    FrameChoice frames;
    bool list = false;
    bool time = false;
    std::string compare;
    Tolerance tolerance;
    uint32_t record_limit_mib = 2048;
    uint32_t memory_budget_mib = 0;
    bool json = false;
};

void check_usage(const CommandLine& line) {
    line.check_needs("--texture", "--output");
    line.check_needs("--tolerance", "--compare");
    line.check_needs("--outliers", "--compare");
    line.check_excludes("--list", "--compare");
    for (const char* option : {"--output", "--time"}) {
        line.check_excludes(option, "--list");
        line.check_excludes(option, "--compare");
    }
}

Options parse_options(CommandLine& line) {
    Options options;
    std::string frames;
    line.required_text("FILE", options.file, "A capture, as POLYGFX_CAPTURE=FILE makes of any program");
    line.backend(options.backend);
    line.text("-o,--output", options.output, "Write the last frame's picture to this PNG file");
    line.text("--frames", frames, "Write, list, time or compare these frames, as in 1,10-12; several go to OUT-N.png");
    line.text("--texture", options.texture, "Take the texture with this label for the picture");
    line.flag("--list", options.list, "Print the calls and commands, and play nothing");
    line.flag("--time", options.time, "Wait for each frame, and print its time");
    line.text("--compare", options.compare, "Play on this backend too, and name the first pass that differs");
    line.number("--tolerance", options.tolerance.levels, 0, 255, "How far two values may differ, in 255ths");
    line.number("--outliers", options.tolerance.outlier_percent, 0, 100, "The percentage that may differ by more");
    line.count("--record-limit", options.record_limit_mib, 1U << 20, "The most MiB for one call, such as a frame");
    line.count("--memory-budget", options.memory_budget_mib, 1U << 30,
               "The most MiB for buffers and textures (default: the device's)");
    line.json(options.json);
    line.parse();
    check_usage(line);
    check_spares_input(options.output, options.file);
    options.frames = FrameChoice(frames);
    return options;
}

std::ifstream open_capture(const std::string& path) {
    std::error_code error;
    if (!std::filesystem::is_regular_file(path, error)) {
        fail("{}", error ? fmt::format("can't be opened ({})", error.message()) : "is not a regular file");
    }
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        fail("can't be opened ({})", std::strerror(errno));
    }
    return file;
}

std::string counted(uint64_t count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string describe(const Divergence& found) {
    const std::string step = found.in_pass
                                 ? fmt::format("pass {}", found.pass)
                                 : fmt::format("{} after {}", found.command, counted(found.pass, "pass", "passes"));
    return fmt::format("frame {}, {}{}: in {}, {} of {} values differ, by up to {:.3g}, the first at {}", found.frame,
                       step, found.label.empty() ? "" : " " + excerpt(found.label), found.resource, found.differing,
                       found.compared, found.largest, found.first);
}

Json json_of(const Divergence& found) {
    return Json::object({{"frame", found.frame},
                         {"pass", found.pass},
                         {"command", found.command},
                         {"label", found.label},
                         {"resource", found.resource},
                         {"differing_values", found.differing},
                         {"compared_values", found.compared},
                         {"max_difference", found.largest},
                         {"first", found.first}});
}

// One run of the command. Each of its three modes ends in `report`.
class Replay {
public:
    Replay(const Options& options, std::istream& file)
        : options_(options), source_{file, uint64_t{options.record_limit_mib} << 20},
          survey_(survey_capture(source_, options.texture)) {
        if (!survey_.whole) {
            complain(fmt::format("{}: it is cut short, after {}", options.file,
                                 counted(survey_.frames.size(), "whole frame", "whole frames")));
        }
        if (!options.frames.is_every() && options.frames.last() > survey_.frames.size()) {
            fail("it has {}, so no frame {}", counted(survey_.frames.size(), "frame", "frames"), options.frames.last());
        }
    }

    void list() const {
        std::vector<Json> records;
        for_each_record(source_, survey_, [&](const Place& place, wire::Reader& record) {
            if (options_.frames.has(place.frame)) {
                list_one(place, record, records);
            }
            return place.frame <= options_.frames.last();
        });
        report("", {{"records", records}});
    }

    void play() {
        choose_pictures();
        const Device device = open(options_.backend);
        Player player(device, survey_);
        for_each_record(source_, survey_, [&](const Place& place, wire::Reader& record) {
            if (place.frame > options_.frames.last() && pictures_.empty()) {
                return false;
            }
            play_one(device, player, place, record);
            return true;
        });
        device.wait_idle();
        report_play(device.info(), player.notes());
    }

    void compare() const {
        const Device first = open(options_.backend);
        const Device second = open(options_.compare);
        Comparison comparison(first, second, survey_, options_.tolerance);
        for_each_record(source_, survey_, [&](const Place& place, wire::Reader& record) {
            if (place.frame <= options_.frames.last()) {
                comparison.play(place, record, options_.frames.has(place.frame));
            }
            return place.frame <= options_.frames.last() && !comparison.divergence();
        });
        const std::optional<Divergence>& found = comparison.divergence();
        const std::string both = fmt::format("{} and {}", first.info().backend, second.info().backend);
        report(found ? ""
                     : fmt::format("{} agree in {}.\n", both, counted(comparison.passes_compared(), "pass", "passes")),
               {{"backend", first.info().backend},
                {"adapter", first.info().adapter.name},
                {"compared_with", second.info().backend},
                {"passes_compared", comparison.passes_compared()},
                {"difference", found ? json_of(*found) : Json()}});
        if (found) {
            fail("{} first differ in {}", both, describe(*found));
        }
    }

private:
    Device open(const std::string& backend) const {
        return open_device(backend, device_for(source_, survey_, uint64_t{options_.memory_budget_mib} << 20));
    }

    void list_one(const Place& place, wire::Reader& record, std::vector<Json>& records) const {
        const ListedRecord listed = list_record(record);
        const char* name = wire::call_name(record.header().call);
        if (options_.json) {
            records.push_back(
                Json::object({{"record", place.record},
                              {"frame", place.frame},
                              {"device", record.header().device},
                              {"call", name},
                              {"arguments", listed.arguments},
                              {"commands", std::vector<Json>(listed.commands.begin(), listed.commands.end())}}));
            return;
        }
        const bool ends_frame = record.header().call == wire::CallId::end_frame;
        fmt::print("{:>6} {} {}{}{}{}\n", place.record, record.header().device, name,
                   listed.arguments.empty() ? "" : " ", listed.arguments,
                   ends_frame ? fmt::format(" (frame {} of the capture)", place.frame) : "");
        for (const std::string& command : listed.commands) {
            fmt::print("{:11}{}\n", "", command);
        }
    }

    void choose_pictures() {
        if (options_.output.empty()) {
            return;
        }
        const FrameChoice& chosen = options_.frames;
        for (uint64_t frame = survey_.frames.size(); frame != 0 && (!chosen.is_every() || pictures_.empty()); --frame) {
            if (const std::optional<Picture>& picture = survey_.frames[frame - 1]; picture && chosen.has(frame)) {
                pictures_[picture->after_record] = {frame, *picture};
            } else if (chosen.has(frame) && !chosen.is_every() && !chosen.is_single()) {
                complain(fmt::format("{}: frame {} has no picture", options_.file, frame));
            }
        }
        if (pictures_.empty()) {
            fail("no {}frame has {}", chosen.is_every() ? "" : "chosen ",
                 options_.texture.empty() ? "a colour picture; --texture can name another"
                                          : "a texture with the label " + excerpt(options_.texture));
        }
    }

    void play_one(const Device& device, Player& player, const Place& place, wire::Reader& record) {
        const bool timed =
            options_.time && record.header().call == wire::CallId::end_frame && options_.frames.has(place.frame);
        if (timed) {
            device.wait_idle();
            const double start = process_ms();
            player.play(place, record);
            device.wait_idle();
            times_.emplace_back(place.frame, process_ms() - start);
        } else {
            player.play(place, record);
        }
        if (const auto due = pictures_.extract(place.record)) {
            save(player, due.mapped().first, due.mapped().second);
        }
    }

    void save(Player& player, uint64_t frame, const Picture& picture) {
        std::filesystem::path path = options_.output;
        if (!options_.frames.is_every() && !options_.frames.is_single()) {
            path.replace_filename(fmt::format("{}-{}{}", path.stem().string(), frame, path.extension().string()));
        }
        const Image image = to_image(
            read_texels(player.objects(picture.device), picture.texture, {.z = picture.layer, .level = picture.level}));
        save_png(path, image);
        saved_text_ += fmt::format("Wrote frame {} to {} ({}x{}).\n", frame, printable(path.string()), image.size.width,
                                   image.size.height);
        saved_.push_back(Json::object(
            {{"frame", frame}, {"output", path.string()}, {"width", image.size.width}, {"height", image.size.height}}));
    }

    void report_play(const pgfx_device_info& info, const std::vector<std::string>& notes) const {
        for (const std::string& note : notes) {
            complain(fmt::format("{}: {}", options_.file, note));
        }
        std::string text;
        std::vector<double> times;
        std::vector<Json> times_json;
        for (const auto& [frame, ms] : times_) {
            text += fmt::format("frame {:<6}{:10.3f} ms\n", frame, ms);
            times.push_back(ms);
            times_json.push_back(Json::object({{"frame", frame}, {"ms", ms}}));
        }
        if (!times.empty()) {
            text += fmt::format("median      {:10.3f} ms\n", median(times));
        }
        const uint64_t played = std::min<uint64_t>(options_.frames.last(), survey_.frames.size());
        report(
            fmt::format("{}{}Played {} on {}.\n", text, saved_text_, counted(played, "frame", "frames"), info.backend),
            {{"backend", info.backend},
             {"adapter", info.adapter.name},
             {"frames_played", played},
             {"pictures", saved_},
             {"times", times_json},
             {"median_ms", times.empty() ? Json() : Json(median(times))},
             {"notes", std::vector<Json>(notes.begin(), notes.end())}});
    }

    void report(const std::string& text, const Json::Members& results) const {
        if (is_standard_output(options_.output)) {
            return;
        }
        if (!options_.json) {
            fmt::print("{}", text);
            return;
        }
        std::vector<Json> devices;
        devices.reserve(survey_.devices.size());
        for (const CapturedDevice& device : survey_.devices) {
            devices.push_back(Json::object({{"backend", device.backend},
                                            {"adapter", device.adapter},
                                            {"driver", device.driver},
                                            {"application", device.application}}));
        }
        Json::Members members = {
            {"frames", survey_.frames.size()}, {"cut_short", !survey_.whole}, {"captured_on", devices}};
        members.insert(members.end(), results.begin(), results.end());
        Json::object(members).print();
    }

    const Options& options_;
    CaptureSource source_;
    Survey survey_;
    // Yet to be saved: by record, the frame and its picture.
    std::map<uint64_t, std::pair<uint64_t, Picture>> pictures_;
    std::vector<std::pair<uint64_t, double>> times_;
    std::string saved_text_;
    std::vector<Json> saved_;
};

} // namespace

void replay_command(CommandLine& line) {
    const Options options = parse_options(line);
    concerning(options.file, [&] {
        std::ifstream file = open_capture(options.file);
        Replay replay(options, file);
        if (options.list) {
            replay.list();
        } else if (!options.compare.empty()) {
            replay.compare();
        } else {
            replay.play();
        }
    });
}

} // namespace pgfx::tools
