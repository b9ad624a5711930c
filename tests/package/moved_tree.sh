#!/usr/bin/env bash
# moved_tree.sh BUILD VERSION BACKENDS...: an installed tree works wherever it is moved, and its one command draws the
# same scene on each backend by POLYGFX_BACKEND alone.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"
version=$1
shift

tree="$scratch/moved tree"
install_and_move "$tree"
polygfx=$tree/bin/polygfx

if grep --recursive --files-with-matches --binary-files=without-match -F -e "$root/" -e "$scratch/first" "$tree"; then
    fail "these files name the place where they were built or installed"
fi
while IFS= read -r -d '' file; do
    folders=$(readelf --dynamic "$file" | sed -nE 's/.*\((RUNPATH|RPATH)\).*\[(.*)\]/\2/p')
    [[ :$folders != *:/* ]] || fail "$file looks for libraries in $folders"
done < <(find "$tree" -type f \( -name '*.so*' -o -executable \) -print0)

expect_output "polygfx $version" "$polygfx" --version
expect_model "$polygfx"
quietly "$polygfx" shader "$root/examples/triangle/triangle.vert" --backend software
quietly "$polygfx" conformance --backend software --filter buffer/reads_any_range

# Drivers may differ along edges and in how they filter. A wrong or missing object costs far more than that.
for backend; do
    name=${backend%%:*}
    POLYGFX_BACKEND=$backend "$polygfx" render --size 320x180 -o "$name.png" --json >report.json
    expect_output "$name" jq --raw-output .backend report.json
    echo -n "$name: "
    "$polygfx" compare software.png "$name.png" --min-psnr 45
done
