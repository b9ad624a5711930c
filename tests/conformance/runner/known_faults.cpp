#include "runner/known_faults.hpp"

namespace conformance {
namespace {

struct KnownFault {
    std::string_view case_name;
    std::string_view renderer; // Part of the adapter's description, as is the next.
    std::string_view version;
    const char* reason;
};

// A fault belongs here only if it is the driver's, no backend can reasonably work around it, and its case checks
// nothing else.
constexpr KnownFault known_faults[] = {
    {"multisample/interpolation_at_a_sample_has_its_perspective", "llvmpipe", "Mesa 22.",
     "llvmpipe divides by the w of the pixel's centre"},
    {"scale/patches_are_numbered_through_a_long_draw", "llvmpipe", "Mesa 22.",
     "llvmpipe splits a long draw and numbers each part's patches from 0"},
    {"multisample/the_scissor_takes_whole_pixels", "llvmpipe", "Mesa 22.",
     "llvmpipe's scissor is half a pixel off with 4 samples"},
    // The same behind VirGL, which names no version of Mesa.
    {"multisample/the_scissor_takes_whole_pixels", "VirGL on LLVMPIPE", "LLVM 15.",
     "llvmpipe's scissor is half a pixel off with 4 samples"},
    {"multisample/interpolation_at_a_sample_has_its_perspective", "VirGL on LLVMPIPE", "LLVM 15.",
     "llvmpipe divides by the w of the pixel's centre"},
    {"scale/patches_are_numbered_through_a_long_draw", "VirGL on LLVMPIPE", "LLVM 15.",
     "llvmpipe splits a long draw and numbers each part's patches from 0"},
};

} // namespace

const char* known_fault(std::string_view case_name, std::string_view adapter) {
    for (const KnownFault& fault : known_faults) {
        if (fault.case_name == case_name && adapter.find(fault.renderer) != std::string_view::npos &&
            adapter.find(fault.version) != std::string_view::npos) {
            return fault.reason;
        }
    }
    return nullptr;
}

} // namespace conformance
