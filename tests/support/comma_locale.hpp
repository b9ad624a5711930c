// A locale in which 1234.5 is 1.234,5, for both C and C++. The target needs polygfx_use_comma_locale.
#pragma once

#include <clocale>
#include <cstdlib>
#include <locale>
#include <string>

namespace pgfx::test {

// It holds until the object goes. std::locale("de_DE") would do for both, but glibc's newlocale leaks LOCPATH.
class CommaLocale {
public:
    CommaLocale() : before_(std::locale::global(std::locale(std::locale::classic(), new Punctuation))) {
        setenv("LOCPATH", LOCALES, 1);
        std::setlocale(LC_ALL, "de_DE");
        unsetenv("LOCPATH");
    }
    CommaLocale(const CommaLocale&) = delete;
    CommaLocale& operator=(const CommaLocale&) = delete;
    ~CommaLocale() { std::locale::global(before_); }

    // As the C library has it, which shows that the locale was found.
    static std::string decimal_point() { return std::localeconv()->decimal_point; }

private:
    struct Punctuation : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
        char do_thousands_sep() const override { return '.'; }
        std::string do_grouping() const override { return "\3"; }
    };

    std::locale before_;
};

} // namespace pgfx::test
