// A capture's records as text, for people.
#pragma once

#include <polygfx/wire/reader.hpp>

#include <string>
#include <vector>

namespace pgfx::tools::replay {

struct ListedRecord {
    std::string arguments;             // As "buffer=3 offset=0 bytes=64". An object goes by its slot.
    std::vector<std::string> commands; // Of a frame or bundle, indented by pass and debug group.
};

// Texts from the file are quoted and escaped.
ListedRecord list_record(wire::Reader& record);

} // namespace pgfx::tools::replay
