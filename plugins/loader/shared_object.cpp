#include "shared_object.hpp"

#include <polygfx/loader/registry.hpp>

#include <boost/dll/shared_library.hpp>

#include <dlfcn.h>
#include <link.h>

#include <algorithm>

namespace pgfx::loader {
namespace {

std::string find_own_folder() {
    Dl_info info{};
    link_map* object = nullptr;
    if (dladdr1(reinterpret_cast<void*>(&own_folder), &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) == 0) {
        return {};
    }
    // The program itself has no name in the linker's list.
    std::error_code ignored;
    const char* file = *object->l_name == '\0' ? "/proc/self/exe" : object->l_name;
    return std::filesystem::canonical(file, ignored).parent_path();
}

// The library may have been found by a relative path, so this runs at once, before the program can change directory.
[[gnu::constructor]] void remember_own_folder() {
    own_folder();
}

// Boost.DLL wraps the linker's words, which begin with the path again, in "load() failed (dlerror system message: ...):
// ...".
std::string linker_complaint(std::string_view text, const std::string& path) {
    constexpr std::string_view opening = "dlerror system message: ";
    if (const size_t start = text.find(opening); start != std::string_view::npos) {
        text.remove_prefix(start + opening.size());
        text = text.substr(0, text.rfind(')'));
    }
    if (text.starts_with(path + ": ")) {
        text.remove_prefix(path.size() + 2);
    }
    return std::string(text);
}

} // namespace

void refuse_plugin(const char* reason, const std::string& path, const std::string& problem) {
    throw Error(reason, (path.empty() ? "the linked backend" : "the plugin " + path) + " " + problem);
}

bool blames_plugin(std::string_view reason) {
    constexpr std::string_view reasons[] = {"unreadable_file", "not_a_plugin",   "truncated_file", "wrong_machine",
                                            "link_failed",     "no_entry_point", "abi_mismatch",   "bad_table"};
    return std::ranges::find(reasons, reason) != std::end(reasons);
}

std::string join(std::span<const std::string> texts) {
    std::string joined;
    for (const std::string& text : texts) {
        joined.append(joined.empty() ? "" : ", ").append(text);
    }
    return texts.empty() ? "none" : joined;
}

EntryPoint load_entry_point(const std::string& path, const char* name) {
    namespace dll = boost::dll;
    check_elf(path);
    // A plugin may own threads and exit handlers, so its code is never unmapped.
    const auto stay_loaded = static_cast<dll::load_mode::type>(RTLD_NODELETE);
    dll::shared_library library;
    try {
        library.load(path, dll::load_mode::rtld_now | dll::load_mode::rtld_local | stay_loaded);
    } catch (const std::system_error& error) {
        refuse_plugin("link_failed", path, "can't be linked: " + linker_complaint(error.what(), path));
    }
    if (!library.has(name)) {
        refuse_plugin("no_entry_point", path, std::string("does not export ") + name);
    }
    return &library.get<std::remove_pointer_t<EntryPoint>>(name);
}

std::string own_folder() {
    // Never destroyed, since an exit handler may still open a device.
    static const std::string& folder = *new std::string(find_own_folder());
    return folder;
}

} // namespace pgfx::loader
