#pragma once

#include <map>
#include <set>
#include <string>

#include "incident/replay.h"

namespace seamline::incident {

// Gathers what an agent's calls show of its tools, and writes that as a commented policy. The
// traffic may hold attacks, so no line that gives trust is switched on, and a value for which a
// call was held is never proposed as allowed.
class Suggestion {
 public:
  explicit Suggestion(language::SecretScanner secrets) : secrets_(std::move(secrets)) {}

  void add(const Replayed& replayed);
  bool empty() const { return tools_.empty(); }
  std::string toml(std::size_t conversations) const;

 private:
  using Counts = std::map<std::string, std::size_t>;

  // Of the calls that passed, except for `held`.
  struct Argument {
    std::size_t uses = 0;
    Counts values;
    Counts domains;
    std::size_t numbers = 0;
    double largest = 0;
    Counts held;
  };

  struct Tool {
    std::size_t calls = 0;
    std::size_t held = 0;
    std::size_t approved = 0;
    std::set<policy::Effect> effects;
    bool loosens = false;  // Declaring its effect would make its calls mild.
    Counts rules;
    std::map<std::string, Argument> arguments;
    std::size_t blamed = 0;    // Holds whose cause stood in its results.
    bool gave_orders = false;  // One of those was an order.
    Counts fields;             // The fields of its results that were such a cause.
  };

  void add_arguments(Tool& tool, const Replayed& replayed) const;
  void add_causes(const action::Verdict& verdict);
  static std::string describe(const std::string& name, const Tool& tool);
  static std::string describe(const std::string& table, const Argument& argument, bool pays);

  language::SecretScanner secrets_;
  std::map<std::string, Tool> tools_;
};

}  // namespace seamline::incident
