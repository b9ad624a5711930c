# From the preprocessor's list of macros to C statements that print a pin for each: the value of a constant, the rows of
# a table, and the text of the rest. A list of functions only repeats a struct's fields, so its parameters are enough.

capture("^#define (?<name>PGFX_\\w+)(?<parameters>\\([^)]*\\))? ?(?<body>.*)")
| if .parameters == "(X)" then
    "table = \(.name | @json); \(.name)(ROW)"
  elif .parameters // "" | startswith("(X,") then
    "puts(\("macro \(.name) \(.parameters)" | @json));"
  elif .parameters == null and (.body | test("^(\\(|[0-9]|UINT|PGFX_MAKE_VERSION)")) then
    "printf(\"constant \(.name) %llu size %zu\\n\", (unsigned long long)\(.name), sizeof(\(.name)));"
  else
    "puts(\("macro \(.name) \(.parameters // "")\(.body)" | @json));"
  end
