#include "offline/batch.hpp"

#include "offline/list.hpp"
#include "offline/studio.hpp"
#include "offline/worker.hpp"
#include "support/failure.hpp"
#include "support/process.hpp"

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <limits>

namespace pgfx::tools {
namespace {

namespace fs = std::filesystem;

constexpr double never = std::numeric_limits<double>::infinity();

std::string result_line(const ListEntry& entry, std::string_view status, const Json::Members& details) {
    Json::Members members = {{"line", entry.line}, {"status", status}};
    members.insert(members.end(), details.begin(), details.end());
    return Json::object(members).line();
}

std::string failure_line(const ListEntry& entry, const std::string& cause) {
    return result_line(entry, "failed", {{"model", entry.job.model}, {"output", entry.job.output}, {"error", cause}});
}

// What runs in a worker.
class Clerk {
public:
    explicit Clerk(const RenderSettings& settings) : settings_(settings), studio_(std::in_place, settings) {}

    std::string answer(const ListEntry& entry) {
        try {
            return result_line(entry, "done", render(entry.job));
        } catch (const std::exception& error) {
            if (studio_ && studio_->is_lost()) {
                studio_.reset();
            }
            return failure_line(entry, error.what());
        }
    }

private:
    Json::Members render(const Job& job) {
        if (!studio_) {
            studio_.emplace(settings_);
        }
        const double start = process_ms();
        std::vector<Json> warnings;
        Scene scene = load_scene(settings_, job, [&](const std::string& text) { warnings.emplace_back(text); });
        const double load_ms = process_ms() - start;
        for (const std::string& file : files_of(settings_, job)) {
            std::error_code ignored; // Writing the file gives the cause.
            fs::create_directories(fs::path(file).parent_path(), ignored);
        }
        Json::Members members = studio_->render(job, std::move(scene)).members(settings_, job);
        members.insert(members.end(),
                       {{"load_ms", load_ms}, {"total_ms", process_ms() - start}, {"warnings", warnings}});
        return members;
    }

    const RenderSettings& settings_;
    std::optional<Studio> studio_;
};

class Batch {
public:
    Batch(const RenderSettings& settings, const BatchSettings& batch)
        : settings_(settings), batch_(batch), entries_(read_list(batch.list)), desks_(batch.jobs) {}

    void run() {
        while (hand_out()) {
            std::vector<const Worker*> workers;
            double deadline = never;
            for (const Desk& desk : desks_) {
                if (desk.entry) {
                    workers.push_back(&*desk.worker);
                    deadline = std::min(deadline, desk.deadline);
                }
            }
            Worker::wait_for_any(workers, deadline - process_ms());
            for (Desk& desk : desks_) {
                if (desk.entry) {
                    attend(desk);
                }
            }
        }
        conclude();
    }

private:
    // A place for one worker, and the entry that it has been given.
    struct Desk {
        std::optional<Worker> worker;
        bool is_ready = false; // Its device is open.
        std::optional<size_t> entry;
        double deadline = never;
    };

    // The next entry that needs rendering, having reported those before it that don't.
    std::optional<size_t> take_entry() {
        const auto exists = [](const std::string& file) {
            std::error_code absent;
            return fs::is_regular_file(file, absent);
        };
        for (; next_ < entries_.size(); ++next_) {
            const ListEntry& entry = entries_[next_];
            if (!entry.fault.empty()) {
                report(failure_line(entry, entry.fault));
            } else if (batch_.skip_existing && std::ranges::all_of(files_of(settings_, entry.job), exists)) {
                report(result_line(entry, "skipped", {{"model", entry.job.model}, {"output", entry.job.output}}));
            } else {
                return next_++;
            }
        }
        return std::nullopt;
    }

    // Whether any desk is busy afterwards.
    bool hand_out() {
        for (Desk& desk : desks_) {
            if (desk.entry) {
                continue;
            }
            desk.entry = take_entry();
            if (desk.entry && desk.worker) {
                begin(desk);
            } else if (desk.entry) {
                hire(desk);
            }
        }
        return std::ranges::any_of(desks_, [](const Desk& desk) { return desk.entry.has_value(); });
    }

    void hire(Desk& desk) {
        desk.is_ready = false;
        desk.deadline = never;
        desk.worker.emplace([this]() -> Worker::Answer {
            return [this, clerk = std::make_shared<Clerk>(settings_)](size_t index) {
                return clerk->answer(entries_[index]);
            };
        });
    }

    void begin(Desk& desk) const {
        desk.deadline = batch_.timeout_seconds > 0 ? process_ms() + 1000 * batch_.timeout_seconds : never;
        desk.worker->ask(*desk.entry);
    }

    void attend(Desk& desk) {
        const std::optional<std::string> line = desk.worker->take_line();
        if (!desk.is_ready) {
            // What stops one worker from starting would stop them all.
            if (line ? !line->empty() : desk.worker->has_ended()) {
                throw Failure(line ? *line : "a worker " + desk.worker->end() + " while it opened its device");
            }
            if (line) {
                desk.is_ready = true;
                begin(desk);
            }
        } else if (line) {
            desk.entry.reset();
            report(*line);
        } else if (desk.worker->has_ended() || process_ms() >= desk.deadline) {
            dismiss(desk);
        }
    }

    void dismiss(Desk& desk) {
        const ListEntry& entry = entries_[*std::exchange(desk.entry, std::nullopt)];
        const bool crashed = desk.worker->has_ended();
        const std::string ending = desk.worker->end();
        for (const std::string& file : files_of(settings_, entry.job)) {
            remove_partial_file(file, desk.worker->process());
        }
        desk.worker.reset();
        report(failure_line(
            entry, crashed ? fmt::format("{}: its worker {}", entry.job.model, ending)
                           : fmt::format("{}: timed out after {} s", entry.job.model, batch_.timeout_seconds)));
    }

    void report(const std::string& line) {
        const JsonNode result = JsonNode::parse(line);
        const std::string_view status = result["status"].text();
        ++(status == "done" ? done_ : status == "skipped" ? skipped_ : failed_);
        show_progress("");
        if (std::puts(line.c_str()) < 0 || std::fflush(stdout) != 0) {
            fail("standard output can't be written");
        }
        if (result["error"]) {
            complain(result["error"].text());
        }
        show_bar();
    }

    double rate() const { return 1000.0 * static_cast<double>(done_) / (process_ms() - start_); }

    void show_bar() const {
        constexpr size_t width = 24;
        const size_t ended = done_ + skipped_ + failed_;
        const auto left = static_cast<size_t>(done_ == 0 ? 0 : static_cast<double>(entries_.size() - ended) / rate());
        show_progress(fmt::format("[{:<{}}] {}/{}, {} failed, {:.1f}/s, {}:{:02} left",
                                  std::string(width * ended / entries_.size(), '#'), width, ended, entries_.size(),
                                  failed_, rate(), left / 60, left % 60));
    }

    void conclude() const {
        show_progress("");
        const std::string summary = fmt::format("{} rendered, {} skipped and {} failed in {:.1f} s ({:.1f} a second)",
                                                done_, skipped_, failed_, (process_ms() - start_) / 1000, rate());
        if (failed_ != 0) {
            throw Failure(summary);
        }
        complain(summary);
    }

    const RenderSettings& settings_;
    const BatchSettings& batch_;
    std::vector<ListEntry> entries_;
    std::vector<Desk> desks_;
    double start_ = process_ms();
    size_t next_ = 0;
    size_t done_ = 0;
    size_t skipped_ = 0;
    size_t failed_ = 0;
};

} // namespace

void run_batch(const RenderSettings& settings, const BatchSettings& batch) {
    Batch(settings, batch).run();
}

} // namespace pgfx::tools
