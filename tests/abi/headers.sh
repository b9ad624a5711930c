#!/usr/bin/env bash
# headers.sh: each public header compiles on its own and twice over. The C ones do so as C99 and as C++20, with no
# implicit padding and no enum whose size is the compiler's choice.
set -euo pipefail
cd "$(dirname "$0")/../.."
folders=(backend-abi/include frontend/include frontend/immediate/include shader/glsl/include plugins/mock/include)
flags=(-fsyntax-only -Wall -Wextra -Wpedantic -Wundef -Werror "${folders[@]/#/-I}")
flags+=(-isystem "$(pkg-config --variable includedir libdrm)/libdrm") # For sdk/kms.hpp.

include_twice() {
    printf '#include <%s>\n' "${1#*/include/}" "${1#*/include/}"
}

count=0
while IFS= read -r header; do
    echo "$header"
    if [[ $header == *.h ]]; then
        # A field of a true enum type would shrink under -fshort-enums, and so show as padding.
        include_twice "$header" | "$CC" -x c -std=c99 -Wpadded -fshort-enums -Wstrict-prototypes "${flags[@]}" -
        include_twice "$header" | "$CXX" -x c++ -std=c++20 -Wpadded -fshort-enums "${flags[@]}" -
    else
        include_twice "$header" | "$CXX" -x c++ -std=c++20 "${flags[@]}" -Wno-missing-field-initializers -
    fi
    count=$((count + 1))
done < <(find "${folders[@]}" -name '*.h' -o -name '*.hpp' | sort)
((count > 0))
