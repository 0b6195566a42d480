#pragma once

#include <string_view>
#include <vector>

namespace seamline::mcp {

struct Parameter {
  std::string_view name;
  std::string_view type;  // "string" or "integer".
  std::string_view description;
  bool required = false;
};

struct Tool {
  std::string_view name;
  std::string_view title;
  std::string_view description;
  std::vector<Parameter> parameters;
  std::string_view method;
  std::string_view path;  // Under /api/v1. Where it ends in "/", the memory's id follows.
  bool writes = false;
};

const std::vector<Tool>& catalogue();

}  // namespace seamline::mcp
