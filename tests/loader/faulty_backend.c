/* The template backend under the name "plain", with the fault that a macro chooses. */
#include <polygfx/backend.h>

/* NOLINTNEXTLINE(readability-identifier-naming) */
#define pgfx_backend_entry plain_entry
#define BACKEND_NAME "plain"
#include "../../plugins/template/backend.c" /* NOLINT(bugprone-suspicious-include) */
#undef pgfx_backend_entry

void absent_function(void);

#ifndef NO_ENTRY_POINT
const pgfx_backend* pgfx_backend_entry(const pgfx_host* given_host) {
#if defined(MISSING_SYMBOL) || defined(MISSING_LIBRARY)
    /* Never called, so that lazy binding would let it pass. */
    if (given_host == NULL) {
        absent_function();
    }
#endif
#ifdef OTHER_MAJOR
    /* Only the first two fields mean the same in every major version. */
    static const pgfx_backend other = {.size = 8, .abi_version = PGFX_MAKE_VERSION(2U, 3U)};
    plain_entry(given_host);
    return &other;
#else
    return plain_entry(given_host);
#endif
}
#endif
