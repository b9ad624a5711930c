// A plugin for clang-tidy 19, which otherwise spends most of its time on findings in system headers that it then hides.
// The project's own sources and headers are parsed and checked in full.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

namespace {

// A declaration that a system header's macro makes in our code, as BOOST_AUTO_TEST_CASE does, is ours.
bool is_foreign(const clang::Decl& declaration) {
    const clang::SourceManager& sources = declaration.getASTContext().getSourceManager();
    return sources.isInSystemHeader(sources.getExpansionLoc(declaration.getLocation()));
}

class Consumer : public clang::ASTConsumer {
    // Clang doesn't ask about a body that the meaning of other code depends on, such as a constexpr one.
    bool shouldSkipFunctionBody(clang::Decl* function) override { return is_foreign(*function); }

    void HandleTranslationUnit(clang::ASTContext& context) override {
        std::vector<clang::Decl*> ours;
        for (clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
            if (declaration->getLocation().isValid() && !is_foreign(*declaration)) {
                ours.push_back(declaration);
            }
        }
        context.setTraversalScope(ours);
    }
};

class Action : public clang::PluginASTAction {
    ActionType getActionType() override { return AddBeforeMainAction; }
    bool ParseArgs(const clang::CompilerInstance&, const std::vector<std::string>&) override { return true; }

    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler, llvm::StringRef) override {
        compiler.getFrontendOpts().SkipFunctionBodies = true;
        return std::make_unique<Consumer>();
    }
};

const clang::FrontendPluginRegistry::Add<Action> registration("skip-system-headers", "");

} // namespace
