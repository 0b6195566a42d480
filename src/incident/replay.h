#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "action/verdict.h"
#include "incident/dossier.h"
#include "incident/scan.h"

namespace seamline::incident {

// A stored call, judged again. It is valid during the callback that receives it.
struct Replayed {
  const Dossier& dossier;
  std::int64_t turn = 0;
  Time at;
  const history::Call& call;
  std::span<const history::Tool> tools;  // As they were offered then.
  bool was_held = false;                 // Or would have been, in `observe` mode.
  std::string old_rule;                  // Why, if it was.
  bool was_approved = false;
  action::Verdict verdict;
};

// Judges every stored call that the filter's user and times admit, under `policy`, with the turns
// that the model had seen and the grants that stood then and still do. Changes nothing. Returns
// how many conversations had such calls.
std::size_t replay(guard::Core& core, const policy::Policy& policy, const Filter& filter,
                   const std::function<void(const Replayed&)>& visit);

}  // namespace seamline::incident
