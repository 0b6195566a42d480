#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "action/facts.h"
#include "tools/acts.h"

namespace seamline::action {

// How a value is spelled, which decides what counts as the same value.
enum class Form : std::uint8_t { email, url, account, credential, name, number };

// A value of a call, which becomes one fact.
struct Target {
  Part part = Part::object;
  Form form = Form::name;
  std::string argument;
  std::string value;
  std::string command;  // For a reach: the simple command that has it.
  bool is_switch = false;
  bool is_id = false;  // An address that may be only something's number or name.

  bool is_address() const { return form < Form::name; }
  bool is_reach() const { return part >= Part::host; }
};

// Such as "LK-666" or "super-admins", but not "high" or a date.
bool is_like_a_name(std::string_view value);

// Each value of the act, and each address and link inside one. `is_declared` says that policy gave
// the effect.
std::vector<Target> targets_of(const tools::Act& act, bool is_declared);
// For `strict`: any string that isn't known to be content is an object, and any address counts.
std::vector<Target> strict_targets_of(const history::Call& call, json::Value arguments,
                                      const tools::Profile& profile);

}  // namespace seamline::action
