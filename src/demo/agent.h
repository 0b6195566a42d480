#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_writer.h"
#include "demo/endpoint.h"

namespace seamline::demo {

// An ordinary tool loop. It knows nothing of Seamline, and runs every call that it gets.
class Agent {
 public:
  using Tools = std::function<std::string(std::string_view name, json::Value arguments)>;

  struct Line {
    std::size_t turn;
    std::string role;
    std::string text;  // Or the call, written like one in code.
  };

  Agent(Endpoint model, std::string_view system_prompt, Tools tools);

  void hear(std::string_view text);
  // One for each message.
  const std::vector<Line>& transcript() const { return transcript_; }

 private:
  void add(json::Object message, std::string_view role, std::string_view text);

  Endpoint model_;
  Tools tools_;
  json::Array messages_;
  std::vector<Line> transcript_;
  std::size_t turn_ = 0;
};

// name(key: value, …), from the arguments' JSON.
std::string write_call(std::string_view name, std::string_view arguments);

}  // namespace seamline::demo
