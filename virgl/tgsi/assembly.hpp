#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace pgfx::virgl::tgsi {

/// One component of a register. Every value is a scalar; the host's compiler makes vectors of them again if it likes.
struct Scalar {
    std::string name; ///< Such as "TEMP[3]". Empty for none.
    uint32_t component = 0;

    std::string source() const { return name + '.' + std::string(4, "xyzw"[component]); }
    std::string destination() const { return name + '.' + "xyzw"[component]; }
    Scalar at(uint32_t other) const { return {name, other}; }
};

std::string indexed(std::string_view file, size_t index);

/// The text of one shader as it grows, with its immediates and temporaries.
class Assembly {
public:
    /// Temporaries below `first_temporary` are the caller's to declare.
    explicit Assembly(uint32_t first_temporary) : first_temporary_(first_temporary), end_temporary_(first_temporary) {}

    void declare(const std::string& line);
    void emit(std::string_view opcode, const std::vector<std::string>& operands = {});
    void move(const Scalar& to, const Scalar& from);

    /// Emits an operation on scalars into a scratch register.
    Scalar compute(std::string_view opcode, std::initializer_list<Scalar> sources);

    Scalar integer(uint32_t bits);
    Scalar real(float value) { return integer(std::bit_cast<uint32_t>(value)); }

    /// A register of its own, for a texel offset.
    std::string integers(const std::array<uint32_t, 4>& values);

    Scalar take_temporary();
    void release(const Scalar& temporary) { free_.push_back(temporary); }

    /// A temporary that lasts until release_scratch().
    Scalar scratch() { return scratch_.emplace_back(take_temporary()); }
    void release_scratch();

    /// Throws ir::Unsupported if the host couldn't hold the immediates.
    std::string finish(std::string_view processor) const;
    uint32_t token_count() const;

private:
    std::string declarations_;
    std::string instructions_;
    uint32_t tokens_ = 0;
    std::vector<std::array<uint32_t, 4>> immediates_;
    std::map<uint32_t, Scalar> known_immediates_;
    size_t open_immediate_ = 0;
    uint32_t first_temporary_;
    uint32_t end_temporary_;
    std::vector<Scalar> free_;
    std::vector<Scalar> scratch_;
};

} // namespace pgfx::virgl::tgsi
