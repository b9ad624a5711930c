// The file of one capture, which is never one that holds something else.
#pragma once

#include <polygfx/sdk/log.hpp>
#include <polygfx/wire/calls.hpp>

#include <string>

namespace pgfx::capture {

// Whatever fails throws std::system_error.
class OutputFile {
public:
    // If another capture is being written to `path`, this takes a numbered name beside it. If `path` holds anything
    // else, that is moved to such a name, or refused if `path` is a link. Either is logged.
    OutputFile(std::string path, const sdk::Log& log);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    const std::string& path() const { return path_; }

    // False for a pipe or a device, which is written in order, whatever the offset.
    bool is_regular() const { return regular_; }

    // Whether writing anywhere below `size` is possible, and raises no signal.
    bool can_reach(uint64_t size) const;

    void write(uint64_t offset, wire::Bytes first, wire::Bytes second = {}) const;
    void truncate(uint64_t size) const;

private:
    bool try_open(const std::string& path, int flags);
    void release();
    void take_numbered_name();
    std::string move_aside() const;

    std::string path_;
    int descriptor_ = -1;
    bool regular_ = false;
    bool empty_ = false;
};

} // namespace pgfx::capture
