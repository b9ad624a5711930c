#include "runner/supervisor.hpp"

#include "runner/channel.hpp"
#include "runner/known_faults.hpp"
#include "runner/worker.hpp"
#include "support/process.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>

namespace conformance {
namespace {

using Clock = std::chrono::steady_clock;

class WorkerProcess {
public:
    WorkerProcess(const Options& options, std::span<const Case* const> cases) : timeout_(options.timeout_seconds) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0) {
            throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
        }
        pipe_ = ends[0];
        child_.emplace([&] {
            close(ends[0]);
            run_worker(options, cases, ends[1]);
        });
        close(ends[1]);
    }
    WorkerProcess(const WorkerProcess&) = delete;
    WorkerProcess& operator=(const WorkerProcess&) = delete;
    ~WorkerProcess() { close(pipe_); }

    void wait_until_open(Report& report) {
        const Message message = receive(pipe_, Clock::now() + std::max(timeout_, least_time_to_open));
        if (message.event == Event::cannot_run) {
            throw std::runtime_error(message.text);
        }
        if (message.event != Event::opened) {
            throw std::runtime_error("while opening the device, " + explain(message.event));
        }
        report.backend = message.text.substr(0, message.text.find('\n'));
        report.adapter = message.text.substr(report.backend.size() + 1);
    }

    Result follow_case(const std::string& name, const char* known_fault) {
        const Clock::time_point start = Clock::now();
        Result result{.name = name};
        for (bool running = true; running;) {
            const Message message = receive(pipe_, start + timeout_);
            running =
                message.event == Event::failure || message.event == Event::picture || message.event == Event::skip;
            if (message.event == Event::picture) {
                result.pictures.push_back(message.text);
            } else if (message.event == Event::skip) {
                result.status = result.status == Status::failed ? Status::failed : Status::skipped;
                result.messages.push_back(message.text);
            } else if (message.event != Event::case_ended) {
                result.status = Status::failed;
                result.messages.push_back(running ? message.text : explain(message.event));
            } else if (result.status == Status::failed && known_fault != nullptr) { // It excuses no crash or hang.
                result.status = Status::known_fault;
                result.messages.insert(result.messages.begin(), known_fault);
            }
        }
        result.seconds = std::chrono::duration<double>(Clock::now() - start).count();
        return result;
    }

    // After its last case a worker closes the device and exits, which is part of that case.
    void follow_exit(Result& last) {
        const Event event = receive(pipe_, Clock::now() + timeout_).event;
        if (const std::string fault = event == Event::closed ? child_->wait() : explain(event); !fault.empty()) {
            last.status = Status::failed;
            last.messages.push_back("while closing the device, " + fault);
        }
    }

private:
    static constexpr std::chrono::seconds least_time_to_open{60};

    std::string explain(Event event) {
        if (event != Event::closed) {
            return text("the process hung, and was stopped after ", timeout_.count(), " s");
        }
        const std::string fault = child_->wait();
        return fault.empty() ? "the process exited early" : fault;
    }

    std::chrono::seconds timeout_;
    int pipe_ = -1;
    std::optional<ChildProcess> child_;
};

} // namespace

Report supervise(const Options& options, std::span<const Case* const> cases) {
    Report report;
    std::optional<WorkerProcess> worker;
    for (size_t index = 0; index < cases.size(); ++index) {
        show_progress(text("[", index + 1, "/", cases.size(), "] ", cases[index]->name));
        if (!worker) {
            worker.emplace(options, cases.subspan(index)).wait_until_open(report);
        }
        const std::string& name = cases[index]->name;
        Result& result = report.results.emplace_back(worker->follow_case(name, known_fault(name, report.adapter)));
        if (result.status == Status::failed || result.status == Status::known_fault) {
            worker.reset();
        } else if (index + 1 == cases.size()) {
            worker->follow_exit(result);
        }
        if (!options.json) {
            print_result(result);
        }
    }
    show_progress("");
    return report;
}

} // namespace conformance
