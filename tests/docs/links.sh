#!/usr/bin/env bash
# Every relative link of the manual leads to a file, and to a heading if it names one. The README links to every page.
set -euo pipefail
status=0
fence='```'

has_heading() {
    sed -nE 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' | grep -xF -- "$2" >/dev/null
}

for page in README.md docs/*.md examples/README.md; do
    while read -r link; do
        file=$(dirname "$page")/${link%%#*}
        [[ $link != '#'* ]] || file=$page
        if [[ ! -e $file ]] || { [[ $link == *'#'* ]] && ! has_heading "$file" "${link#*#}"; }; then
            echo "$page: $link leads nowhere" >&2
            status=1
        fi
    done < <(sed "/^$fence./,/^$fence\$/d" "$page" | grep -oP '\]\(\K(?!https?:)[^) ]+')
done
for page in docs/*.md; do
    if ! grep -qF "]($page)" README.md; then
        echo "README.md has no link to $page" >&2
        status=1
    fi
done
exit "$status"
