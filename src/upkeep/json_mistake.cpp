#include "upkeep/json_mistake.h"

#include <boost/json/src.hpp>

namespace seamline::upkeep {

std::optional<std::size_t> find_json_mistake(std::string_view text, std::size_t max_depth) {
  boost::json::parse_options options;
  options.max_depth = max_depth;
  boost::json::parser parser({}, options);
  boost::json::error_code error;
  const std::size_t offset = parser.write(text.data(), text.size(), error);
  return error ? std::optional(offset) : std::nullopt;
}

}  // namespace seamline::upkeep
