// Pieces of code never refer to each other, so each is linked alone, with no session or lock in common.
#include "jit/linker.hpp"

#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/Object/ELFObjectFile.h>

#include <sys/mman.h>

#include <cmath>
#include <cstring>
#include <stdexcept>

namespace pgfx::software::jit {

namespace {

/// What LLVM may call where the processor has no instruction.
void* library_function(std::string_view name) {
    const std::array<std::pair<std::string_view, void*>, 9> functions = {{
        {"fmaf", reinterpret_cast<void*>(&::fmaf)},
        {"floorf", reinterpret_cast<void*>(&::floorf)},
        {"ceilf", reinterpret_cast<void*>(&::ceilf)},
        {"truncf", reinterpret_cast<void*>(&::truncf)},
        {"rintf", reinterpret_cast<void*>(&::rintf)},
        {"sqrtf", reinterpret_cast<void*>(&::sqrtf)},
        {"memcpy", reinterpret_cast<void*>(&::memcpy)},
        {"memmove", reinterpret_cast<void*>(&::memmove)},
        {"memset", reinterpret_cast<void*>(&::memset)},
    }};
    for (const auto& [known, address] : functions) {
        if (known == name) {
            return address;
        }
    }
    return nullptr;
}

/// Puts every section in one mapping. Generated code has no variables, so all of it ends up read-only.
class Loader final : public llvm::RuntimeDyld::MemoryManager, public llvm::LegacyJITSymbolResolver {
public:
    explicit Loader(size_t capacity) : capacity_(capacity) {
        void* mapping = mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapping == MAP_FAILED) {
            throw std::bad_alloc();
        }
        memory_.reset(mapping, [capacity](void* address) { munmap(address, capacity); });
    }

    std::shared_ptr<void> make_executable() {
        auto* first = static_cast<char*>(memory_.get());
        if (mprotect(first, capacity_, PROT_READ | PROT_EXEC) != 0) {
            throw std::runtime_error("the system does not let this process make executable memory");
        }
        __builtin___clear_cache(first, first + used_);
        return memory_;
    }

    uint8_t* allocateCodeSection(uintptr_t size, unsigned alignment, unsigned, llvm::StringRef) override {
        return allocate(size, alignment);
    }
    uint8_t* allocateDataSection(uintptr_t size, unsigned alignment, unsigned, llvm::StringRef, bool) override {
        return allocate(size, alignment);
    }
    void registerEHFrames(uint8_t*, uint64_t, size_t) override {}
    void deregisterEHFrames() override {}
    bool finalizeMemory(std::string*) override { return false; }

    llvm::JITSymbol findSymbolInLogicalDylib(const std::string&) override { return nullptr; }
    llvm::JITSymbol findSymbol(const std::string& name) override {
        return {reinterpret_cast<uintptr_t>(library_function(name)), llvm::JITSymbolFlags::Exported};
    }

private:
    uint8_t* allocate(size_t size, size_t alignment) {
        const size_t offset = llvm::alignTo(used_, std::max<size_t>(alignment, 64));
        used_ = offset + size;
        return used_ <= capacity_ ? static_cast<uint8_t*>(memory_.get()) + offset : nullptr;
    }

    std::shared_ptr<void> memory_;
    size_t capacity_;
    size_t used_ = 0;
};

template <class T>
T take(llvm::Expected<T> expected) {
    if (!expected) {
        throw std::runtime_error("generated code cannot be read: " + llvm::toString(expected.takeError()));
    }
    return std::move(*expected);
}

} // namespace

LinkedCode::LinkedCode(std::string_view object) {
    const std::unique_ptr<llvm::object::ObjectFile> file =
        take(llvm::object::ObjectFile::createELFObjectFile(llvm::MemoryBufferRef(object, "")));

    // A stub is no larger than the relocation that asks for it, so this is ample. Pages left untouched cost nothing.
    Loader loader(2 * object.size() + 4096);
    llvm::RuntimeDyld linker(loader, loader);
    linker.loadObject(*file);
    if (!linker.hasError()) {
        linker.resolveRelocations();
    }
    if (linker.hasError()) {
        throw std::runtime_error("generated code cannot be linked: " + linker.getErrorString().str());
    }
    memory_ = loader.make_executable();

    for (const llvm::object::ELFSymbolRef symbol : file->symbols()) {
        if (symbol.getELFType() == llvm::ELF::STT_FUNC) {
            const llvm::StringRef name = take(symbol.getName());
            functions_.push_back({name.str(), linker.getSymbolLocalAddress(name), symbol.getSize()});
        }
    }
}

void* LinkedCode::address(std::string_view name) const {
    for (const Symbol& function : functions_) {
        if (function.name == name) {
            return function.address;
        }
    }
    return nullptr;
}

} // namespace pgfx::software::jit
