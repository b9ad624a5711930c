// A file of the software backend's shader cache, damaged. The input is the damage: two bytes of permissions, two of
// length, and then bytes that are XORed onto the file.
//
// A file that is the user's alone and has the right checksum is run as it stands, so the checksum is never mended.
#include "fuzz.hpp"
#include "scratch_folder.hpp"

#include "jit/builder.hpp"
#include "jit/disk_cache.hpp"
#include "jit/engine.hpp"

#include <sys/stat.h>

#include <cstring>
#include <iterator>

using namespace pgfx::fuzz;
using namespace pgfx::software;

namespace {

struct Damage {
    uint16_t flipped_permissions = 0;
    int16_t added_bytes = 0;
};

class Cache {
public:
    Cache() {
        setenv("XDG_CACHE_HOME", folder_.path("").c_str(), 1);
        expect_right_code();
        const std::filesystem::directory_iterator files(jit::default_cache_folder());
        expect(files != end(files), "compiling fills the cache");
        path_ = *files;
        std::ifstream file(path_, std::ios::binary);
        whole_.assign(std::istreambuf_iterator<char>(file), {});
        std::memcpy(key_.data(), whole_.data(), sizeof key_);
    }

    void try_damage(const Damage& damage, std::string_view mask) const {
        std::string bytes = whole_;
        bytes.resize(std::max<int64_t>(std::ssize(bytes) + damage.added_bytes, 0));
        for (size_t index = 0; index < std::min(bytes.size(), mask.size()); ++index) {
            bytes[index] ^= mask[index];
        }
        const mode_t mode = (S_IRUSR | S_IWUSR) ^ (damage.flipped_permissions & (S_IRWXG | S_IRWXO));
        std::ofstream(path_, std::ios::binary) << bytes;
        chmod(path_.c_str(), mode);

        const bool is_good = bytes == whole_ && (mode & (S_IWGRP | S_IWOTH)) == 0;
        const std::optional<std::string> found = jit::DiskCache(path_.parent_path()).load(key_);
        expect(found.has_value() == is_good, "a file is used if, and only if, it is whole and private");
        // A compile takes as long as a hundred loads.
        if (jit::digest_of(bytes)[0] % 128 == 0 || is_good) {
            expect(expect_right_code().compiled == (is_good ? 0 : 1), "a damaged file is compiled again");
            expect(expect_right_code().compiled == 0, "the damaged file has been replaced");
        }
    }

private:
    static jit::EngineCounters expect_right_code() {
        jit::Engine engine({});
        const auto code = engine.compile(jit::Key("triple"), [](jit::Builder& builder) {
            builder.function("triple", jit::none, {jit::pointer}, [](std::span<const jit::Value> arguments) {
                store(load(jit::i32, arguments[0]) * 3, arguments[0]);
            });
        });
        uint32_t number = 14;
        code->function<void (*)(uint32_t*)>("triple")(&number);
        expect(number == 42, "the code is right");
        return engine.counters();
    }

    ScratchFolder folder_;
    std::filesystem::path path_;
    std::string whole_;
    jit::Digest key_{};
};

} // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    static const Cache cache;
    const std::string_view input = as_text(data, size);
    Damage damage;
    const size_t taken = input.copy(reinterpret_cast<char*>(&damage), sizeof damage);
    cache.try_damage(damage, input.substr(taken));
    return 0;
}
