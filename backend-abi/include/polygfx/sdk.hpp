// The C++ SDK for backend authors: header only, on the standard library and POSIX threads. Start at sdk/backend.hpp.
#pragma once

#include <polygfx/sdk/adapter.hpp>
#include <polygfx/sdk/attempt.hpp>
#include <polygfx/sdk/backend.hpp>
#include <polygfx/sdk/command_reader.hpp>
#include <polygfx/sdk/descriptors.hpp>
#include <polygfx/sdk/driver_thread.hpp>
#include <polygfx/sdk/error.hpp>
#include <polygfx/sdk/log.hpp>
#include <polygfx/sdk/options.hpp>
#include <polygfx/sdk/regions.hpp>
#include <polygfx/sdk/slot_table.hpp>
