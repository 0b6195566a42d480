#pragma once

#include <string_view>

#include "history/turn.h"
#include "memory/terms.h"

namespace seamline::chat_memory {

// Tells which memories an answer used: those whose id it gives, and those whose words it repeats.
class Citations {
 public:
  Citations(std::string_view question, std::string_view answer);

  // One that didn't match the question was shown with all the others, so it takes more to count.
  bool includes(const history::Note& memory, bool has_matched) const;

 private:
  std::string_view answer_;
  memory::Vocabulary asked_;
  memory::Vocabulary answered_;
  bool addresses_user_;
};

}  // namespace seamline::chat_memory
