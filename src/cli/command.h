#pragma once

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/enum_names.h"
#include "base/result.h"

// A command is plain data. The parser and the help are both made from it.
namespace seamline::cli {

struct Option {
  std::string_view name;   // "--user", or "ID" for a value that is given by its position.
  std::string_view value;  // What follows the name, such as "NAME". Empty for a flag.
  std::string_view help;
  bool required = false;
  bool repeats = false;
  std::vector<std::string_view> choices;
  bool optional = false;    // For a positional value, which is otherwise required.
  bool takes_rest = false;  // It and all the words after it are another program's command line.

  bool is_positional() const { return !name.starts_with('-'); }
  bool is_required() const { return required || (is_positional() && !optional); }
};

template <NamedEnum Enum>
std::vector<std::string_view> choices_of() {
  constexpr auto kNames = names_of(Enum{});
  return {kNames.begin(), kNames.end()};
}

// What was typed, by the options' names.
class Arguments {
 public:
  void add(std::string_view name, std::string value);

  bool has(std::string_view name) const { return values_.contains(name); }
  // Empty if it wasn't given.
  const std::string& operator[](std::string_view name) const;
  const std::vector<std::string>& all(std::string_view name) const;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

// Results go to `out`. Notes and errors go to `err`, so that scripts never have to skip them.
struct Terminal {
  std::ostream& out;
  std::ostream& err;
  std::size_t width = 100;
};

struct Command {
  std::string_view name;  // One word, or a group's and its own: "memory list".
  std::string_view summary;
  std::string_view details;
  std::vector<Option> options;
  std::vector<std::string_view> examples;
  Result<> (*run)(const Arguments&, const Terminal&) = nullptr;
};
using Commands = std::vector<Command>;

// Ends the program with this status, and says nothing.
inline constexpr std::string_view kExit = "exit";
inline tl::unexpected<Error> exit_with(int status) {
  return fail(ErrorKind::internal, std::to_string(status), std::string(kExit));
}

// The error for a command line that is wrong whatever the data. It ends with its own exit status.
inline constexpr std::string_view kMisuse = "misuse";
inline tl::unexpected<Error> misuse(std::string message) {
  return fail(ErrorKind::invalid, std::move(message), std::string(kMisuse));
}

}  // namespace seamline::cli
