#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace seamline::transfer {

// One top-level value of a file, which knows the line of each value in it.
class JsonPart {
 public:
  JsonPart(json::Document document, std::size_t first_line);

  json::Value root() const { return document_.root(); }
  std::size_t line_of(json::Value value) const;

 private:
  json::Document document_;
  std::size_t first_line_;
  std::vector<std::size_t> breaks_;  // Offsets.
};

// Reads one JSON value, or JSON Lines. Errors name the line and the cause.
Result<std::vector<JsonPart>> read_json_file(std::string_view text);

tl::unexpected<Error> at_line(std::size_t line, Error error);

}  // namespace seamline::transfer
