#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace seamline::chat_memory {

// "Remember…", "forget…" or "update: …". These work whatever the model makes of them.
struct Request {
  // A `correction` gives only the new value: "update: make it 3 am".
  enum class Kind : std::uint8_t { remember, update, correction, forget, forget_all };

  Kind kind = Kind::remember;
  std::vector<std::string_view> values;  // Several for a list, and none in "forget that".
  std::string_view subject;              // "my bedtime" in "change my bedtime to 3 am".
  std::size_t cue_end = 0;
  bool is_announced = false;  // It opens with "update:" or the like, and so can be about no task.
};

// The request with which the text begins. Its phrases are in memory/words/.
std::optional<Request> read_request(std::string_view text);

// "What do you know about me?"
bool asks_what_is_remembered(std::string_view text);

}  // namespace seamline::chat_memory
