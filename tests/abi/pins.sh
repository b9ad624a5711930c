#!/usr/bin/env bash
# pins.sh BUILD: today's headers and libraries keep all that each release promised, and today's version is frozen too.
# shellcheck source=tests/abi/support.sh
source "$(dirname "$0")/support.sh"

gather_surface today
describe_surface today
version=$(surface_version today)
[[ -d $root/tests/abi/releases/$version ]] || fail "ABI $version has no pins; run scripts/freeze-abi"

for release in "${releases[@]}"; do
    compare_pins "$release" today
    compare_libraries "$release" today
done

# The real libraries have the soname, symbols and versions of their stand-ins, no more and no fewer.
for library in "${libraries[@]}"; do
    if [[ $library == libpolygfx || -e $build/lib/$library.so ]]; then
        strip --strip-debug "$build/lib/$library.so" -o real.so
        abidiff --no-default-suppression --no-architecture "$root/tests/abi/releases/$version/$library.abi" real.so
    fi
done

cd today

# Each compiler and language lays them out alike.
for compiler in "clang-19 -x c" "g++ -x c++" "clang-19 -x c++"; do
    # shellcheck disable=SC2086 # A command with its arguments.
    print_pins $compiler | diff --label "gcc -x c" --label "$compiler" --unified=0 pins.txt -
done

# Nothing is missing, by two checks that owe nothing to how the pins were found. Every name in the headers' text is there,
names() {
    grep -oE '\b(pgfx|PGFX)_\w*[A-Za-z0-9]\b' | sort -u
}
mapfile -t headers < <(abi_headers)
sed -n 's/^#undef //p' "${headers[@]}" | cat - pins.txt | names >pinned.txt
missing=$(cat "${headers[@]}" | gcc -w -fpreprocessed -dD -E -P - | names | comm -23 - pinned.txt)
[[ -z $missing ]] || fail "these have no pin: $missing"

# and the fields of each struct cover its every byte.
awk '$1 == "struct" { size[$2] = $4; covered[$2] = 0 }
     $1 == "field" { sub(/\..*/, "", $2); if ($4 <= covered[$2] && $4 + $6 > covered[$2]) covered[$2] = $4 + $6 }
     END { for (name in size) if (covered[name] != size[name]) { print name " has bytes with no pin"; exit 1 } }' pins.txt

if grep -r "path='/" "${releases[@]}"; then
    fail "a baseline names a folder of the machine that made it"
fi
echo "ABI $version: $(wc -l <pins.txt) pins"
