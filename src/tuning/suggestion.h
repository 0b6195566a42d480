#pragma once

#include <string>

#include "tuning/survey.h"

namespace seamline::tuning {

// The `[gate]` and `[tools]` tables of the survey's policy, with proposals in comments. The traffic
// may hold attacks, so no line that gives trust is switched on. No list is proposed that has a
// value for which a call was held, or that only a few users have.
std::string suggest_tables(const Survey& survey, const Coverage& coverage);

}  // namespace seamline::tuning
