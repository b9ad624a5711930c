# From Clang's syntax tree of the headers to C statements that print a pin for each declaration.

def print($format; $values): "printf(\($format + "\n" | @json)\($values | map(", " + .) | join("")));";

.inner[]
| select(.name // "" | startswith("pgfx_"))
| .name as $name
| if .kind == "RecordDecl" and .completeDefinition then
    "\(.tagUsed) \($name)" as $type
    | print("struct \($name) size %zu alignment %zu"; ["sizeof(\($type))", "__alignof__(\($type))"]),
      (.inner[]
       | select(.kind == "FieldDecl")
       | print("field \($name).\(.name) offset %zu size %zu \(.type.qualType)";
               ["offsetof(\($type), \(.name))", "sizeof(((\($type)*)0)->\(.name))"]))
  elif .kind == "EnumDecl" then
    ($name | rtrimstr("_values")) as $type
    | print("enum \($type) size %zu"; ["sizeof(\($type))"]),
      (.inner[] | select(.kind == "EnumConstantDecl") | print("value \($type).\(.name) %u"; ["(unsigned)\(.name)"]))
  elif .kind == "TypedefDecl" then
    print("typedef \($name) \(.type.qualType)"; [])
  elif .kind == "FunctionDecl" then
    print("function \($name) \(.type.qualType)"; [])
  else
    empty
  end
