#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "base/json.h"

namespace seamline::incident {

// Parses one value after another, in half the time that json::Document takes: it keeps its memory,
// lets a key repeat, and gives raw() for numbers alone.
class LogParser {
 public:
  static constexpr std::size_t kLargestText = std::size_t{1} << 30U;

  LogParser();
  LogParser(const LogParser&) = delete;
  LogParser& operator=(const LogParser&) = delete;
  ~LogParser();

  // The value is valid until the next call.
  Result<json::Value> parse(std::string_view text);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace seamline::incident
