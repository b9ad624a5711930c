#include "runner/worker.hpp"

#include "runner/channel.hpp"
#include "runner/known_faults.hpp"

#include <boost/test/unit_test.hpp>

#include <unistd.h>

#include <filesystem>

namespace conformance {
namespace {

namespace unit_test = boost::unit_test;

class Worker final : public Reporter {
public:
    Worker(const Options& options, int pipe) : options_(options), pipe_(pipe) {}

    void open() {
        try {
            test_.emplace(options_.backend, *this);
            const pgfx_device_info info = test_->device.info();
            adapter_ = text(info.adapter.name, info.adapter.driver[0] != 0 ? ", " : "", info.adapter.driver);
            send(pipe_, {Event::opened, text(info.backend, "\n", adapter_)});
        } catch (const std::exception& error) {
            send(pipe_, {Event::cannot_run, error.what()});
            _exit(1);
        }
    }

    void run(const Case& one) {
        running_ = &one;
        attempt([&] {
            test_->require(one.features);
            one.run(*test_, one.row);
        });
        attempt([&] { test_->expect_silence(test_->device); });
        send(pipe_, {Event::case_ended});
        if (failures_ != 0) {
            _exit(0);
        }
    }

    void fail(const std::string& message) override {
        BOOST_ERROR(message);
        if (++failures_ <= most_failures) {
            send(pipe_, {Event::failure, message});
        }
    }

    std::string picture_path(const char* kind) override {
        if (options_.pictures.empty() || pictures_ == most_pictures || is_known_fault()) {
            return "";
        }
        ++pictures_;
        std::string name = running_->name;
        std::ranges::replace(name, '/', '.');
        std::error_code reported_by_the_write;
        std::filesystem::create_directories(options_.pictures, reported_by_the_write);
        return text(options_.pictures, "/", name, ".", kind, ".png");
    }

    void wrote_picture(const std::string& path) override { send(pipe_, {Event::picture, path}); }

private:
    static constexpr int most_failures = 8; // Later ones seldom say anything new.
    static constexpr int most_pictures = 3; // Those of the first wrong image.

    [[nodiscard]] bool is_known_fault() const { return known_fault(running_->name, adapter_) != nullptr; }

    void skip(const std::string& reason) {
        if (options_.no_skips) {
            fail(reason);
        } else {
            send(pipe_, {Event::skip, reason});
        }
    }

    void attempt(FunctionRef<void()> step) {
        try {
            step();
        } catch (const Skip& skipped) {
            skip(skipped.reason);
        } catch (const pgfx::Error& error) {
            // The frontend gives this id only for an ability that the backend doesn't claim.
            if (error.id() == "format_unsupported") {
                skip(error.what());
            } else {
                fail(text("a call failed with ", error.id(), ": ", error.message()));
            }
        } catch (const std::exception& error) {
            fail(error.what());
        }
    }

    const Options& options_;
    int pipe_;
    std::optional<Test> test_;
    std::string adapter_;
    const Case* running_ = nullptr;
    int failures_ = 0;
    int pictures_ = 0;
};

void run_under_boost(Worker& worker, std::span<const Case* const> cases) {
    for (const Case* one : cases) {
        unit_test::framework::master_test_suite().add(
            unit_test::make_test_case([&worker, one] { worker.run(*one); }, one->name, __FILE__, __LINE__));
    }
    // The supervisor reports, and sees a crash for itself: a handler could not trust the process to go on.
    std::string arguments[] = {"conformance", "--log_level=nothing", "--report_level=no", "--catch_system_errors=no",
                               "--random=0"};
    std::vector<char*> pointers;
    for (std::string& argument : arguments) {
        pointers.push_back(argument.data());
    }
    unit_test::unit_test_main([] { return true; }, static_cast<int>(pointers.size()), pointers.data());
}

} // namespace

void run_worker(const Options& options, std::span<const Case* const> cases, int pipe) {
    dup2(STDERR_FILENO, STDOUT_FILENO); // Whatever a driver prints must stay out of the report.
    unsetenv("BOOST_TEST_RUN_FILTERS"); // The supervisor counts on every case being run.
    {
        Worker worker(options, pipe);
        worker.open();
        run_under_boost(worker, cases);
    }
    std::exit(0);
}

} // namespace conformance
