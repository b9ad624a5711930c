#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pgfx::software::jit {

using Digest = std::array<uint64_t, 2>;

Digest digest_of(std::string_view bytes);
std::string to_hex(const Digest& digest);

/// polygfx/software in the user's cache folder; empty if the user has none.
std::string default_cache_folder();

/// Files of object code, shared among the user's threads and processes. It never fails: what can't be written is
/// dropped, and what is damaged is absent.
class DiskCache {
public:
    static constexpr uint64_t default_limit = uint64_t{64} << 20;

    /// With an empty folder it keeps nothing. The entries used longest ago go, to keep it within `limit` bytes.
    explicit DiskCache(std::string folder, uint64_t limit = default_limit);

    std::optional<std::string> load(const Digest& key) const;
    void store(const Digest& key, std::string_view contents);

private:
    std::string folder_;
    uint64_t limit_;
    std::atomic<uint64_t> written_since_trim_;
};

} // namespace pgfx::software::jit
