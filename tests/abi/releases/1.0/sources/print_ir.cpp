// print_ir.cpp
#include <polygfx/shader/ir/lower.hpp>
#include <polygfx/shader/module.hpp>

#include <iostream>
#include <iterator>

int main() {
    const std::string bytes(std::istreambuf_iterator<char>(std::cin), {});
    const pgfx::shader::Module module(std::as_bytes(std::span(bytes)));
    for (const pgfx_binding_info& binding : module.entry_points().front()->bindings) {
        std::cout << "group " << binding.group << ", binding " << binding.entry.binding << '\n';
    }
    std::cout << to_text(pgfx::ir::lower({.words = module.words(), .stage = pgfx::ir::Stage::vertex}));
}
