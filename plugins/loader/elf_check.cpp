#include "shared_object.hpp"

#include <polygfx/loader/registry.hpp>

#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

// The header of the object that this code is linked into, which the linker defines.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("hidden")]] const ElfW(Ehdr) __ehdr_start;

namespace pgfx::loader {
namespace {

using FileHeader = ElfW(Ehdr);
using ProgramHeader = ElfW(Phdr);

struct Machine {
    uint16_t number;
    const char* name;
};

constexpr Machine machines[] = {{EM_X86_64, "x86-64"}, {EM_386, "x86"},       {EM_AARCH64, "AArch64"}, {EM_ARM, "Arm"},
                                {EM_RISCV, "RISC-V"},  {EM_PPC64, "PowerPC"}, {EM_S390, "IBM Z"}};

// These fields lie at the same offsets in both classes.
std::string describe_machine(const FileHeader& header) {
    const bool swapped = header.e_ident[EI_DATA] != __ehdr_start.e_ident[EI_DATA];
    const uint16_t number = swapped ? __builtin_bswap16(header.e_machine) : header.e_machine;
    const auto* machine = std::ranges::find(machines, number, &Machine::number);
    return std::string(header.e_ident[EI_CLASS] == ELFCLASS32 ? "32-bit " : "64-bit ") +
           (header.e_ident[EI_DATA] == ELFDATA2MSB ? "big-endian " : "") +
           (machine != std::end(machines) ? machine->name : "machine " + std::to_string(number));
}

class ElfFile {
public:
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    explicit ElfFile(const std::string& path)
        : path_(path), descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
        if (descriptor_ < 0) {
            refuse_unreadable();
        }
    }
    ElfFile(const ElfFile&) = delete;
    ElfFile& operator=(const ElfFile&) = delete;
    ~ElfFile() { close(descriptor_); }

    void check() {
        measure();
        const FileHeader header = read_header();
        for (uint64_t index = 0; index < header.e_phnum; ++index) {
            ProgramHeader segment{};
            read(header.e_phoff + index * sizeof segment, &segment, sizeof segment);
            require(segment.p_offset, segment.p_filesz);
        }
        // The linker needs no sections, but their table comes last, so it shows whether the copy was finished.
        require(header.e_shoff, uint64_t{header.e_shnum} * header.e_shentsize);
    }

private:
    [[noreturn]] void refuse_unreadable() const {
        const std::error_code error(errno, std::generic_category());
        refuse_plugin("unreadable_file", path_, "can't be read: " + error.message());
    }

    void measure() {
        struct stat status{};
        if (fstat(descriptor_, &status) != 0) {
            refuse_unreadable();
        }
        if (!S_ISREG(status.st_mode)) {
            refuse_plugin("not_a_plugin", path_, S_ISDIR(status.st_mode) ? "is a folder" : "is not a regular file");
        }
        size_ = status.st_size;
    }

    FileHeader read_header() const {
        FileHeader header{};
        const size_t magic_bytes = std::min<uint64_t>(size_, SELFMAG);
        read(0, header.e_ident, magic_bytes);
        if (std::memcmp(header.e_ident, ELFMAG, magic_bytes) != 0) {
            refuse_plugin("not_a_plugin", path_, "is not an ELF file");
        }
        read(0, &header, sizeof header);
        const FileHeader& own = __ehdr_start;
        if (header.e_ident[EI_CLASS] != own.e_ident[EI_CLASS] || header.e_ident[EI_DATA] != own.e_ident[EI_DATA] ||
            header.e_machine != own.e_machine) {
            refuse_plugin("wrong_machine", path_,
                          "is built for " + describe_machine(header) + ", and this is " + describe_machine(own));
        }
        if (header.e_type != ET_DYN || header.e_phnum == 0 || header.e_phentsize != sizeof(ProgramHeader)) {
            refuse_plugin("not_a_plugin", path_, "is not a shared object");
        }
        return header;
    }

    void require(uint64_t offset, uint64_t bytes) const {
        if (bytes != 0 && (offset > size_ || bytes > size_ - offset)) {
            refuse_plugin("truncated_file", path_,
                          "is truncated: it has " + std::to_string(size_) + " bytes, and needs " +
                              std::to_string(bytes) + " at offset " + std::to_string(offset));
        }
    }

    void read(uint64_t offset, void* data, size_t bytes) const {
        require(offset, bytes);
        if (pread(descriptor_, data, bytes, static_cast<off_t>(offset)) != static_cast<ssize_t>(bytes)) {
            refuse_unreadable();
        }
    }

    const std::string& path_;
    int descriptor_;
    uint64_t size_ = 0;
};

} // namespace

void check_elf(const std::string& path) {
    ElfFile(path).check();
}

} // namespace pgfx::loader
