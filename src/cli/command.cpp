#include "cli/command.h"

namespace seamline::cli {

void Arguments::add(std::string_view name, std::string value) {
  values_[std::string(name)].push_back(std::move(value));
}

const std::string& Arguments::operator[](std::string_view name) const {
  static const std::string none;
  return has(name) ? all(name).back() : none;
}

const std::vector<std::string>& Arguments::all(std::string_view name) const {
  static const std::vector<std::string> none;
  const auto found = values_.find(name);
  return found == values_.end() ? none : found->second;
}

}  // namespace seamline::cli
