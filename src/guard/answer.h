#pragma once

#include <string>
#include <vector>

#include "guard/core.h"
#include "history/labels.h"

namespace seamline::guard {

class Exchange;

// An assistant turn before its notices and calls are known.
struct AnswerDraft {
  std::string text;
  std::string reasoning;
  bool may_be_cut = false;
  std::vector<history::Passages::Found> passages;
};

// `ours` is what we append to the model's text. Null if the answer says and does nothing.
history::TurnPtr make_answer(Core& core, const Exchange& exchange, const AnswerDraft& draft,
                             std::string_view ours, std::vector<history::Call> calls);

}  // namespace seamline::guard
