#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/table.h"
#include "cli/command.h"

// All that these print is made safe for a terminal first.
namespace seamline::cli {

Option json_option();

void say(const Terminal& terminal, std::string_view line);
void note(const Terminal& terminal, std::string_view line);
void print(const Terminal& terminal, const text::Table& table);
void print_json(const Terminal& terminal, std::string_view json);

// A label and a value on each line. Empty values are left out.
using Facts = std::vector<std::pair<std::string, std::string>>;
void print(const Terminal& terminal, const Facts& facts);

// A string's text, nothing for null, and any other value as JSON.
std::string shown(json::Value value);
// The same, cut to fit a list.
std::string brief(json::Value value);
// "value (reason)", or the value alone if there is no reason.
std::string with_reason(json::Value value, json::Value reason);
// "2026-01-31 09:30:00" for "2026-01-31T09:30:00.000Z".
std::string shown_time(std::string_view time);
// "1 pin" or "2 pins".
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace seamline::cli
