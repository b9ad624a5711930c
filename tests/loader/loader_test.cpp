#include <polygfx/loader/registry.hpp>

#include <host.hpp>
#include <scratch_folder.hpp>

#include <boost/test/unit_test.hpp>

#include <dlfcn.h>
#include <elf.h>
#include <sys/stat.h>

#include <functional>
#include <sstream>
#include <thread>

using namespace pgfx::loader;
namespace fs = std::filesystem;

namespace {

using Texts = std::vector<std::string>;

std::string bytes_of(const std::string& variant) {
    std::ostringstream bytes;
    bytes << std::ifstream(TEST_PLUGINS "/" + variant + ".so", std::ios::binary).rdbuf();
    return bytes.str();
}

std::string patched(size_t offset, char value) {
    std::string bytes = bytes_of("good");
    bytes.at(offset) = value;
    return bytes;
}

// "REASON: MESSAGE", or "loaded".
std::string outcome(const std::function<void()>& action) {
    try {
        action();
        return "loaded";
    } catch (const Error& error) {
        return std::string(error.reason()) + ": " + error.what();
    }
}

void check_holds(const std::string& text, std::initializer_list<std::string> parts) {
    for (const std::string& part : parts) {
        BOOST_TEST(text.find(part) != std::string::npos, text << " lacks " << part);
    }
}

// The table that the linked backend gives; a test edits it first.
pgfx_backend linked_table;

const pgfx_backend* linked_entry(const pgfx_host* /*host*/) {
    return &linked_table;
}

struct Fixture : ScratchFolder {
    Fixture() {
        unsetenv("POLYGFX_BACKEND_PATH");
        linked_table = Registry(test_host).load(TEST_PLUGINS "/good.so", {}).table;
    }
    ~Fixture() { fs::current_path(start); }

    std::string install(const std::string& folder, const std::string& name, const std::string& bytes) const {
        return write(folder + "/polygfx-backend-" + name + ".so", bytes);
    }
    std::string try_load(const std::string& name, const Texts& folders = {}) {
        return outcome([&] { registry.load(name, folders); });
    }

    fs::path start = fs::current_path();
    Registry registry{test_host};
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(loader, Fixture)

BOOST_AUTO_TEST_CASE(a_bad_plugin_is_named_with_its_reason_and_the_others_load) {
    const std::string good = bytes_of("good");
    const struct {
        std::string name;
        std::string bytes;
        const char* reason;
        const char* cause;
    } cases[] = {
        {"a-empty", "", "truncated_file", "0 bytes"},
        {"b-half", good.substr(0, good.size() / 2), "truncated_file", "truncated"},
        {"c-text", "version 1 of a pointer to a large file", "not_a_plugin", "not an ELF file"},
        {"d-object", patched(offsetof(Elf64_Ehdr, e_type), ET_REL), "not_a_plugin", "not a shared object"},
        {"e-machine", patched(offsetof(Elf64_Ehdr, e_machine), EM_S390), "wrong_machine", "IBM Z"},
        {"f-class", patched(EI_CLASS, ELFCLASS32), "wrong_machine", "32-bit"},
        {"g-order", patched(EI_DATA, ELFDATA2MSB), "wrong_machine", "big-endian"},
        {"h-library", bytes_of("missing_library"), "link_failed", "linked: libtest-absent.so"},
        {"i-symbol", bytes_of("missing_symbol"), "link_failed", "linked: undefined symbol: absent_function"},
        {"j-entry", bytes_of("no_entry_point"), "no_entry_point", "pgfx_backend_entry"},
        {"k-major", bytes_of("other_major"), "abi_mismatch", "ABI 2.3, and this library has ABI 1."},
        {"l-renamed", good, "bad_table", "calls itself \"plain\""},
    };
    const Texts folders{path("all")};
    for (const auto& bad : cases) {
        const std::string file = install("all", bad.name, bad.bytes);
        check_holds(try_load(bad.name, folders), {bad.reason + (": the plugin " + file), bad.cause});
        BOOST_TEST(blames_plugin(bad.reason));
    }
    install("all", "plain", good);
    BOOST_TEST(registry.names(folders).size() == std::size(cases) + 1);
    BOOST_TEST(try_load("plain", folders) == "loaded");
}

BOOST_AUTO_TEST_CASE(every_truncation_is_caught_before_the_linker_sees_it) {
    const std::string file = install("cut", "plain", bytes_of("good"));
    for (auto size = fs::file_size(file); size-- > 0;) {
        fs::resize_file(file, size);
        const std::string text = try_load(file);
        BOOST_TEST_REQUIRE(text.starts_with("truncated_file: "), size << " bytes: " << text);
    }
}

BOOST_AUTO_TEST_CASE(what_is_not_a_file_is_refused_without_waiting) {
    const Texts folders{path("odd")};
    fs::create_directories(path("odd/polygfx-backend-folder.so"));
    fs::create_symlink("nowhere", path("odd/polygfx-backend-link.so"));
    BOOST_TEST_REQUIRE(mkfifo(path("odd/polygfx-backend-pipe.so").c_str(), 0600) == 0);
    check_holds(try_load("folder", folders), {"not_a_plugin", "is a folder"});
    check_holds(try_load("link", folders), {"unreadable_file", "No such file"});
    check_holds(try_load("pipe", folders), {"not_a_plugin", "not a regular file"});
    check_holds(try_load(path("absent.so")), {"unreadable_file", path("absent.so")});
}

BOOST_AUTO_TEST_CASE(the_first_good_file_of_a_name_wins) {
    const std::string bad = install("one", "plain", "damaged");
    const std::string first = install("two", "plain", bytes_of("good"));
    const std::string second = install("three", "plain", bytes_of("good"));
    const Texts folders{path("absent"), path("one"), path("two"), path("three")};
    BOOST_TEST(registry.load("plain", folders).path == first);
    BOOST_TEST(registry.files("plain", folders) == (Texts{bad, first, second}));
    BOOST_TEST(dlopen(second.c_str(), RTLD_NOW | RTLD_NOLOAD) == nullptr);
}

BOOST_AUTO_TEST_CASE(opening_by_name_loads_that_one_file_locally_and_for_good) {
    const std::string wanted = install("some", "plain", bytes_of("good"));
    const std::string other = install("some", "other", bytes_of("good"));
    Registry(test_host).load("plain", Texts{path("some")});
    BOOST_TEST(dlopen(wanted.c_str(), RTLD_NOW | RTLD_NOLOAD) != nullptr);
    BOOST_TEST(dlopen(other.c_str(), RTLD_NOW | RTLD_NOLOAD) == nullptr);
    BOOST_TEST(dlsym(RTLD_DEFAULT, PGFX_BACKEND_ENTRY_NAME) == nullptr);
}

BOOST_AUTO_TEST_CASE(an_unknown_name_lists_the_names_and_the_folders) {
    install("some", "beta", "");
    install("more", "alpha", "");
    write("some/libother.so", "");
    check_holds(try_load("gamma", {path("some"), path("more")}),
                {"unknown_backend", "\"gamma\"", "found: alpha, beta;", path("some") + ", " + path("more")});
}

BOOST_AUTO_TEST_CASE(folders_come_from_the_program_then_the_environment_then_the_library) {
    const std::string own = fs::canonical("/proc/self/exe").parent_path();
    BOOST_TEST(search_folders() == Texts{own});
    fs::current_path(path(""));
    setenv("POLYGFX_BACKEND_PATH", (":" + path("b") + "::" + path("a/") + ":./with space:").c_str(), 1);
    const char* const program[] = {"a", "", nullptr};
    BOOST_TEST(search_folders(program) == (Texts{path("a"), path("b"), path("with space"), own}),
               boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(the_working_directory_is_searched_only_when_named) {
    const std::string file = install("here", "plain", bytes_of("good"));
    fs::current_path(path("here"));
    setenv("POLYGFX_BACKEND_PATH", "::", 1);
    check_holds(try_load("plain", search_folders()), {"unknown_backend"});
    check_holds(try_load("polygfx-backend-plain.so", search_folders()), {"\"./polygfx-backend-plain.so\""});
    BOOST_TEST(registry.load("./polygfx-backend-plain.so", {}).path == file);
}

BOOST_AUTO_TEST_CASE(a_linked_backend_comes_before_any_file) {
    install("some", "plain", bytes_of("good"));
    const Texts folders{path("some")};
    const Plugin& linked = registry.link(linked_entry);
    BOOST_TEST(&registry.link(linked_entry) == &linked);
    BOOST_TEST(&registry.load("plain", folders) == &linked);
    BOOST_TEST((registry.names(folders) == Texts{"plain"} && registry.files("plain", folders) == Texts{""}));
    check_holds(outcome([&] { registry.link([](const pgfx_host* host) { return linked_entry(host); }); }),
                {"name_taken", "plain"});
}

BOOST_AUTO_TEST_CASE(a_table_that_breaks_the_contract_is_refused) {
    static constexpr pgfx_option_info nameless{nullptr, ""};
    const struct {
        void (*damage)(pgfx_backend& table);
        const char* cause;
    } cases[] = {
        {[](pgfx_backend& table) { table.size = 0; }, "size 0"},
        {[](pgfx_backend& table) { table.size -= 3; }, "impossible size"},
        {[](pgfx_backend& table) { table.size = offsetof(pgfx_backend, wait_frame); }, "function wait_frame"},
        {[](pgfx_backend& table) { table.name = nullptr; }, "name"},
        {[](pgfx_backend& table) { table.name = "a,b"; }, "name"},
        {[](pgfx_backend& table) { table.option_count = 1; }, "option 0"},
        {[](pgfx_backend& table) { table.options = &nameless, table.option_count = 1; }, "option 0"},
        {[](pgfx_backend& table) { table.read_buffer = nullptr; }, "function read_buffer"},
        {[](pgfx_backend& table) { table.create_render_bundle = [](auto...) { return PGFX_OK; }; },
         "lacks destroy_render_bundle"},
    };
    const pgfx_backend whole = linked_table;
    for (const auto& [damage, cause] : cases) {
        linked_table = whole;
        damage(linked_table);
        check_holds(outcome([&] { registry.link(linked_entry); }), {"bad_table: the linked backend", cause});
    }
    check_holds(outcome([&] { registry.link([](const pgfx_host*) -> const pgfx_backend* { return nullptr; }); }),
                {"no table"});
}

BOOST_AUTO_TEST_CASE(a_shorter_table_is_widened_with_nulls) {
    linked_table.size = offsetof(pgfx_backend, create_sampler);
    linked_table.description = nullptr;
    linked_table.create_sampler = [](auto...) { return PGFX_OK; };
    const pgfx_backend& table = registry.link(linked_entry).table;
    BOOST_TEST((table.size == sizeof table && table.wait_frame == linked_table.wait_frame));
    BOOST_TEST((table.create_sampler == nullptr && *table.description == '\0'));
}

BOOST_AUTO_TEST_CASE(a_feature_needs_its_functions) {
    BOOST_TEST((missing_function(linked_table, PGFX_FEATURE_BC_TEXTURES) == nullptr));
    BOOST_TEST(missing_function(linked_table, PGFX_FEATURE_COMPUTE) == std::string("create_sampler"));
    BOOST_TEST(missing_function(linked_table, PGFX_FEATURE_TIMESTAMPS) == std::string("create_query_set"));
    BOOST_TEST(missing_function(linked_table, PGFX_FEATURE_SURFACES) == std::string("create_surface"));
}

BOOST_AUTO_TEST_CASE(threads_that_load_one_file_get_one_plugin) {
    const std::string file = install("some", "plain", bytes_of("good"));
    const Plugin* loaded[8] = {};
    {
        std::vector<std::jthread> threads;
        for (const Plugin*& plugin : loaded) {
            threads.emplace_back([&] { plugin = &registry.load(file, {}); });
        }
    }
    BOOST_TEST(std::ranges::count(loaded, &registry.load(file, {})) == 8);
}

BOOST_AUTO_TEST_SUITE_END()
