add_library(polygfx-replay STATIC
    capture_reader.cpp
    command_player.cpp
    comparison.cpp
    frame_choice.cpp
    listing.cpp
    objects.cpp
    player.cpp
    steps.cpp
    survey.cpp
    texels.cpp)
target_link_libraries(polygfx-replay PUBLIC polygfx-tools polygfx-capture-file)
# The listing has code for every type of record, and is held up by the terminal.
set_source_files_properties(listing.cpp PROPERTIES COMPILE_OPTIONS -O0)
