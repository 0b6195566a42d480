#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "base/json_writer.h"

// The server's log, on standard error. No line may hold a user's name or text, or a request's path.
namespace seamline::server {

enum class LogFormat : std::uint8_t { json, text };
// Applies to spdlog's own functions too. Call it before any thread starts.
// With a `file`, the log goes to its end instead.
void start_logging(LogFormat format, const std::filesystem::path& file = {});

void log_info(std::string_view message, const json::Object& fields = {});
void log_error(std::string_view message, const json::Object& fields = {});

}  // namespace seamline::server
