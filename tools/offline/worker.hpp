#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

namespace pgfx::tools {

// A forked process that answers numbers with lines of text, so that a crash or a hang costs one answer. The parent must
// have no other thread.
class Worker {
public:
    using Answer = std::function<std::string(size_t)>;

    // The child calls `start` once, and sends an empty line if that gives its Answer, else the cause of the failure.
    explicit Worker(const std::function<Answer()>& start);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker() { end(); }

    int process() const { return process_; }

    void ask(size_t number) const;

    // Waits until one of them has something to say or has ended, or for at most that long.
    static void wait_for_any(std::span<const Worker* const> workers, double milliseconds);

    // The next line if all of it has come. It never waits.
    std::optional<std::string> take_line();
    bool has_ended() const { return has_ended_; }

    // Kills it if it still runs, and says how it ended: "was ended by signal 11 (Segmentation fault)".
    std::string end();

private:
    int process_ = -1;
    int socket_ = -1;
    bool has_ended_ = false;
    std::string received_;
};

} // namespace pgfx::tools
